#include <batched/lu_small.hpp>
#include <batched/staging.hpp>
#include <tile/dealt.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Each team reads Shape::matrices matrices once, factors them in registers, and writes them once.
/// A matrix sits at the far end of the diagonal of its size class, so that the steps which are skipped
/// for a smaller one are the expensive first ones.
template <class Shape>
struct SmallLu {
  using T = typename Shape::Scalar;
  using Cell = typename Shape::Cell;  // one element of as many matrices as a thread works on at once
  using Block = Dealt<Cell, Shape::size, Shape::row_lanes, Shape::col_lanes>;
  struct Scratch {
    alignas(scratch_alignment) T elements[Shape::elements];
  };

  Batch<T> batch;
  Matrix<int> infos;
  Staging<Shape> staging;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const Index first_matrix = static_cast<Index>(member.league_rank()) * Shape::matrices;
    const auto share = batch.slice(first_matrix, Shape::matrices);
    const auto rows = static_cast<int>(batch.first.rows);
    const auto cols = static_cast<int>(batch.first.cols);
    const int corner = Shape::size - most(rows, cols);
    T* scratch = scratch_of<Scratch>(member).elements;
    T* staged = scratch + corner * (Shape::row_pitch + Shape::col_pitch);

    if (rows != cols || share.count < Shape::matrices) {
      for (int e = rank; e < Shape::elements; e += Shape::threads) scratch[e] = T(0);
      backend::barrier(member);
    }
    staging.for_each(rank, share, staged, [](T* near, const T* far) { backend::copy_async<1>(near, far, true); });
    backend::commit_copies();
    backend::await_copies<0>();
    backend::barrier(member);

    T* own = scratch + rank / Block::lanes * Shape::matrix_pitch;
    const auto cell = [&](int i, int j) { return own + (i * Shape::row_pitch + j * Shape::col_pitch); };
    Block block(rank);
    block.for_each([&](int i, int j, Cell& x) { load(x, cell(i, j)); }, corner);
    bool may_be_singular = false;
    block.factor_lu(corner, corner + least(rows, cols), [](int /*k*/, const Divisor<Cell>& /*divisor*/) {}, [&](int /*k*/, const Cell& /*pivot*/) { may_be_singular = true; });
    block.for_each([&](int i, int j, const Cell& x) { store(x, cell(i, j)); }, corner);
    backend::barrier(member);

    staging.for_each(rank, share, staged, [](const T* near, T* far) { *far = *near; });
    if (rank % Block::lanes != 0) return;
    const int group = rank / Block::lanes;
    for (int b = group * cell_size<Cell>; b < least<Index>((group + 1) * cell_size<Cell>, share.count); ++b) {
      int info = 0;
      for (int k = least(rows, cols); may_be_singular && k > 0; --k) {
        if (staged[b * Shape::matrix_pitch + (k - 1) * (Shape::row_pitch + Shape::col_pitch)] == T(0)) info = k;
      }
      infos(first_matrix + b, 0) = info;
    }
  }
};

template <class Shape, class T>
bool try_size_class(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos) {
  if (most(batch.first.rows, batch.first.cols) > Shape::size) return false;
  launch<Shape, typename SmallLu<Shape>::Scratch>("gabbro::batched::getrf_nopiv::registers", exec,
                                                  pieces(batch.count, Shape::matrices),
                                                  SmallLu<Shape>{batch, infos, Staging<Shape>(batch)});
  return true;
}

template <class T, class... Shapes>
bool try_size_classes(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos,
                      std::tuple<Shapes...> /*ascending*/) {
  return (try_size_class<Shapes>(exec, batch, infos) || ...);
}

}  // namespace

template <class T>
bool lu_in_registers(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos) {
  return try_size_classes(exec, batch, infos, Tuning::SizeClasses<T>{});
}

template bool lu_in_registers(const Exec&, const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
