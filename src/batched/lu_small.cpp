#include <batched/lu_small.hpp>
#include <batched/staging.hpp>
#include <tile/dealt.hpp>
#include <tile/exchange.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

// In both kernels a matrix is read once, factored in registers, and written once. It sits at the far end of
// the diagonal of its size class, so that the steps which a smaller one skips are the expensive first ones.

/// A team takes Shape::matrices matrices, each in a group of at most 32 lanes.
template <class Shape>
struct LuInLanes {
  using T = typename Shape::Scalar;
  using Cell = typename Shape::Cell;  // one element of as many matrices as a thread works on at once
  using Block = Dealt<Cell, Shape::size, Shape::row_lanes, Shape::col_lanes>;
  struct Scratch {
    alignas(scratch_alignment) T elements[Shape::elements];
    T* pointers[Shape::matrices];
  };

  Batch<T> batch;
  Matrix<int> infos;
  Staging<Shape> staging{batch};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const Index first_matrix = static_cast<Index>(member.league_rank()) * Shape::matrices;
    auto share = batch.slice(first_matrix, Shape::matrices);
    const auto rows = static_cast<int>(batch.first.rows);
    const auto cols = static_cast<int>(batch.first.cols);
    const int corner = Shape::size - most(rows, cols);
    auto& all_scratch = scratch_of<Scratch>(member);
    T* scratch = all_scratch.elements;
    T* staged = scratch + corner * (Shape::row_pitch + Shape::col_pitch);

    if (share.pointers != nullptr) {  // Each is needed many times, and would be waited for each time.
      for (int b = rank; b < share.count; b += Shape::threads) all_scratch.pointers[b] = share.pointers[b];
      share.pointers = all_scratch.pointers;
      backend::barrier(member);
    }
    if (rows != cols || share.count < Shape::matrices) {
      for (int e = rank; e < Shape::elements; e += Shape::threads) scratch[e] = T(0);
      backend::barrier(member);
    }
    staging.for_each(rank, share, staged,
                     [](T* near, const T* far) { backend::copy_async<1>(near, far, true); });
    backend::commit_copies();
    backend::await_copies<0>();
    backend::barrier(member);

    T* own = scratch + rank / Block::lanes * Shape::matrix_pitch;
    const auto cell = [&](int i, int j) { return own + (i * Shape::row_pitch + j * Shape::col_pitch); };
    Block block(rank);
    block.for_each([&](int i, int j, Cell& x) { load(x, cell(i, j)); }, corner);
    bool may_be_singular = false;
    block.factor_lu(
        corner, corner + least(rows, cols), LaneExchange<false>(),
        [](int /*k*/, const Divisor<Cell>& /*divisor*/) {},
        [&](int /*k*/, const Cell& /*pivot*/) { may_be_singular = true; });
    block.for_each([&](int i, int j, const Cell& x) { store(x, cell(i, j)); }, corner);
    backend::barrier(member);

    staging.for_each(rank, share, staged, [](const T* near, T* far) { *far = *near; });
    if (rank % Block::lanes != 0) return;
    const int group = rank / Block::lanes;
    for (int b = group * cell_size<Cell>; b < least<Index>((group + 1) * cell_size<Cell>, share.count); ++b) {
      int info = 0;
      for (int k = least(rows, cols); may_be_singular && k > 0; --k) {
        if (staged[b * Shape::matrix_pitch + (k - 1) * (Shape::row_pitch + Shape::col_pitch)] == T(0))
          info = k;
      }
      infos(first_matrix + b, 0) = info;
    }
  }
};

/// The lanes of each matrix are spread over the team, and read their elements themselves. That is for
/// matrices which need more than 32 lanes, and for interleaved ones, which go to neighbouring threads.
template <class Shape>
struct LuInTeam {
  using T = typename Shape::Scalar;
  using Block = Dealt<T, Shape::size, Shape::row_lanes, Shape::col_lanes>;
  using Exchange = TeamExchange<T, Shape::size, Shape::matrices>;
  struct Scratch {
    typename Exchange::Scratch exchange;
    int corner;
  };

  Batch<T> batch;
  Matrix<int> infos;

  /// Calls f(slot, its element's address, whether there is such an element).
  template <class F>
  GABBRO_KERNEL void for_each_element(Block& block, Index b, int corner, const F& f) const {
    const auto a = batch[least(b, batch.count - 1)];
    const auto rows = static_cast<unsigned>(b < batch.count ? a.rows : 0);
    const auto cols = static_cast<unsigned>(a.cols);
    T* column = backend::as_global(a.address(block.row(0) - corner, block.col(0) - corner));
    GABBRO_UNROLL
    for (int j = 0; j < Block::width; ++j, column += Shape::col_lanes * a.col_stride) {
      T* element = column;
      GABBRO_UNROLL
      for (int i = 0; i < Block::height; ++i, element += Shape::row_lanes * a.row_stride) {
        f(block.slots[j][i], element,
          (static_cast<unsigned>(block.row(i) - corner) < rows) &
              (static_cast<unsigned>(block.col(j) - corner) < cols));
      }
    }
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto rank = static_cast<unsigned>(member.team_rank());
    const auto own = static_cast<int>(rank % Shape::matrices);
    const Index b = static_cast<Index>(member.league_rank()) * Shape::matrices + own;
    const auto corner = static_cast<int>(Shape::size - most(batch.first.rows, batch.first.cols));
    const auto pivots = static_cast<int>(least(batch.first.rows, batch.first.cols));
    auto& scratch = scratch_of<Scratch>(member);
    if (rank == 0) scratch.corner = corner;

    Block block(rank / Shape::matrices, batch.first.by_columns());
    for_each_element(block, b, corner,
                     [](T& x, const T* element, bool exists) { x = exists ? *element : T(0); });
    int info = 0;
    block.factor_lu(
        corner, corner + pivots, Exchange{member, scratch.exchange, own},
        [](int /*k*/, const Divisor<T>& /*divisor*/) {},
        [&](int k, const T& pivot) { info = info == 0 && pivot == T(0) ? k - corner + 1 : info; });
    // With the corner from scratch, the compiler works the addresses out again instead of holding them all.
    for_each_element(block, b, scratch.corner, [](const T& x, T* element, bool exists) {
      if (exists) *element = x;
    });
    if (rank < Shape::matrices && b < batch.count) infos(b, 0) = info;
  }
};

/// Launches the first of some size classes, in ascending order, that the matrices fit.
template <template <class> class Kernel, class T, class... Shapes>
bool launch_first_fit([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Batch<T>& batch,
                      [[maybe_unused]] const Matrix<int>& infos, std::tuple<Shapes...> /*classes*/) {
  [[maybe_unused]] const auto launch_if_fit = [&](auto shape) {
    using Shape = decltype(shape);
    const Index order = most(batch.first.rows, batch.first.cols);
    if (order < Shape::smallest || order > Shape::size) return false;
    launch<Shape, typename Kernel<Shape>::Scratch>("gabbro::batched::getrf_nopiv::registers", exec,
                                                   pieces(batch.count, Shape::matrices),
                                                   Kernel<Shape>{batch, infos});
    return true;
  };
  return (launch_if_fit(Shapes()) || ...);
}

}  // namespace

template <class T>
bool lu_in_registers(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos) {
  const bool is_interleaved = batch.pointers == nullptr && batch.count > 1 &&
                              std::abs(batch.stride) < batch.first.row_stride &&
                              std::abs(batch.stride) < batch.first.col_stride;
  return (is_interleaved &&
          launch_first_fit<LuInTeam>(exec, batch, infos, Tuning::InterleavedClasses<T>())) ||
         launch_first_fit<LuInLanes>(exec, batch, infos, Tuning::LaneClasses<T>()) ||
         launch_first_fit<LuInTeam>(exec, batch, infos, Tuning::TeamClasses<T>());
}

template bool lu_in_registers(const Exec&, const Batch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
