// The preconditioners that keep the diagonal of a matrix, or its diagonal blocks.
#include <array>
#include <gabbro/detail/entries/batched.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/structure.hpp>

namespace gabbro::detail {
namespace {

template <class T>
std::optional<Index> invert_diagonal(const Context& context, const Sparse<const T>& a, T* inverse) {
  const FirstFault fault(context);
  const auto faults = fault.notes();
  for_each(
      "gabbro::sparse::jacobi", context, a.rows, GABBRO_LAMBDA(Index i) {
        T pivot(0);
        a.for_row(i, [&](Index k, Index j) { pivot += j == i ? a.values[k] : T(0); });
        inverse[i] = Divisor<T>::of(pivot)(T(1));
        if (!is_finite(pivot) || !is_finite(inverse[i])) faults.add(i);
      });
  return fault.row(context);
}

template <class T>
void multiply_entries(const Context& context, Index n, const T* factors, const T* x, T* y) {
  for_each(
      "gabbro::sparse::jacobi", context, n, GABBRO_LAMBDA(Index i) { y[i] = factors[i] * x[i]; });
}

/// Blocks of one size, one after another, each by columns. The last may be cut short.
template <class T>
struct Blocks {
  Index n, size;
  Array<T> factors;
  Array<int> pivots;

  /// Calls f(first row, factors, pivots) for the batch of whole blocks, and for that of the short one.
  template <class F>
  void for_each_batch(const F& f) const {
    for (const auto& [first, order, count] :
         {std::array{Index{0}, size, n / size}, {n - n % size, n % size, 1}}) {
      if (order == 0) continue;
      f(first, Batch<T>{{factors.data() + first * size, order, order, 1, size}, count, size * size},
        Matrix<int>{pivots.data() + first, count, order, size, 1});
    }
  }

  void solve(const Context& context, const T* x, T* y) const {
    assign(context, whole(as_column(x, n)), as_column(y, n));
    for_each_batch([&](Index first, const Batch<T>& lu, const Matrix<int>& swaps) {
      Batched<Exec, T>::getrs("sparse::block_jacobi", context, Op::NoTrans, lu.as_input(), swaps.as_input(),
                              Batch<T>{as_column(y + first, lu.first.rows), lu.count, size}, {});
    });
  }
};

template <class T>
std::optional<Index> factor_blocks(const Context& context, const Sparse<const T>& a,
                                   const Blocks<T>& blocks) {
  const Index size = blocks.size;
  T* const factors = blocks.factors.data();
  set_to(context, as_column(factors, static_cast<Index>(blocks.factors.size())), T(0));
  for_each(
      "gabbro::sparse::block_jacobi", context, a.rows, GABBRO_LAMBDA(Index i) {
        a.for_row(i, [&](Index k, Index j) {
          if (j / size == i / size) factors[j * size + i % size] += a.values[k];
        });
      });
  const auto infos = new_array<int>(context, a.rows / size + 1);
  blocks.for_each_batch([&](Index /*first*/, const Batch<T>& lu, const Matrix<int>& swaps) {
    Batched<Exec, T>::gesv("sparse::block_jacobi", context, lu, swaps, {}, as_column(infos.data(), lu.count));
  });

  // Those infos would miss a NaN.
  const FirstFault fault(context);
  const auto faults = fault.notes();
  for_each(
      "gabbro::sparse::block_jacobi", context, a.rows, GABBRO_LAMBDA(Index i) {
        const T pivot = factors[i * size + i % size];
        if (pivot == T(0) || !is_finite(pivot)) faults.add(i);
      });
  return fault.row(context);
}

}  // namespace

template <class Space, class T>
Inverse<Space, T> jacobi(const ContextFor<Space>& context, const Sparse<const T>& a) {
  check_square("sparse::jacobi", a);
  check_pattern("sparse::jacobi", "A", context, a);
  const Kokkos::Timer timer;
  const Index n = a.rows;
  const auto diagonal = new_array<T>(context, n);
  Inverse<Space, T> inverse{n,
                            [n, diagonal](const ContextFor<Space>& on, const T* x, T* y) {
                              multiply_entries(on, n, diagonal.data(), x, y);
                            },
                            diagonal.data()};
  note_pivot(inverse, "Jacobi", invert_diagonal(context, a, diagonal.data()));
  inverse.seconds = timer.seconds();
  return inverse;
}

template <class Space, class T>
Inverse<Space, T> block_jacobi(const ContextFor<Space>& context, const Sparse<const T>& a, Index block_size) {
  check_square("sparse::block_jacobi", a);
  require(block_size >= 1, "sparse::block_jacobi", "block_size is ", block_size, " but must be 1 or more");
  check_pattern("sparse::block_jacobi", "A", context, a);
  const Kokkos::Timer timer;
  const Index n = a.rows, size = min(block_size, max<Index>(n, 1));
  const Blocks<T> blocks{n, size, new_array<T>(context, n * size), new_array<int>(context, n)};
  Inverse<Space, T> inverse{
      n, [blocks](const ContextFor<Space>& on, const T* x, T* y) { blocks.solve(on, x, y); }};
  note_pivot(inverse, "block Jacobi", factor_blocks(context, a, blocks));
  inverse.seconds = timer.seconds();
  return inverse;
}

template <class Space, class T>
void precondition(const ContextFor<Space>& context, const Inverse<Space, T>& m, Matrix<const T> x,
                  Matrix<T> y) {
  const char* const routine = "sparse::Preconditioner";
  require(m.failed_row == 0, routine, m.failure);
  check_alike(routine, Argument("x", x), Argument("y", y));
  if (!m.apply) return assign(context, whole(x), y);
  require(x.rows == m.order, routine, Argument("x", x), " but must have ", m.order, " rows");
  if (x.row_stride == 1 && y.row_stride == 1 && x.data != y.data) return m.apply(context, x.data, y.data);
  Workspace workspace(context);
  const auto from = workspace.matrix<T>(m.order, 1), to = workspace.matrix<T>(m.order, 1);
  assign(context, whole(x), from);
  m.apply(context, from.data, to.data);
  assign(context, whole(to), y);
}

template Inverse<Exec, Scalar> jacobi(const Context&, const Sparse<const Scalar>&);
template Inverse<Exec, Scalar> block_jacobi(const Context&, const Sparse<const Scalar>&, Index);
template void precondition(const Context&, const Inverse<Exec, Scalar>&, Matrix<const Scalar>,
                           Matrix<Scalar>);

}  // namespace gabbro::detail
