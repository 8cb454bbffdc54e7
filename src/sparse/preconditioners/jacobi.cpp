// The preconditioners that keep the diagonal of a matrix, or its diagonal blocks.
#include <array>
#include <gabbro/detail/entries/batched.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/structure.hpp>
#include <sparse/preconditioners/set_up.hpp>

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

/// They keep nothing of the pattern, and so take any of their order.
template <class T>
void check_order(const char* routine, const Context& context, const Sparse<const T>& a, Index n) {
  require(a.rows == n && a.cols == n, routine, "A is ", a.rows, " x ", a.cols, " but must be ", n, " x ", n);
  require(a.format != Format::Coo, routine, "A is a Coo, which must go through to_csr first");
  check_pattern(routine, "A", context, a);
}

template <class T>
struct Jacobi {
  Array<T> inverse;

  void check(const char* routine, const Context& context, const Sparse<const T>& a) const {
    check_order(routine, context, a, size_of(inverse));
  }
  void compute(const Context& context, const Sparse<const T>& a, Inverse<Exec, T>& self) const {
    self.diagonal = inverse.data();
    note_pivot(self, "Jacobi", invert_diagonal(context, a, inverse.data()));
  }
  void apply(const Context& context, const T* x, T* y) const {
    multiply_entries(context, size_of(inverse), inverse.data(), x, y);
  }
};

template <class T>
struct BlockJacobi {
  Blocks<T> blocks;

  void check(const char* routine, const Context& context, const Sparse<const T>& a) const {
    check_order(routine, context, a, blocks.n);
  }
  void compute(const Context& context, const Sparse<const T>& a, Inverse<Exec, T>& self) const {
    note_pivot(self, "block Jacobi", factor_blocks(context, a, blocks));
  }
  void apply(const Context& context, const T* x, T* y) const { blocks.solve(context, x, y); }
};

}  // namespace

template <class Space, class T>
Inverse<Space, T> jacobi(const ContextFor<Space>& context, const Sparse<const T>& a) {
  check_square("sparse::jacobi", a);
  check_pattern("sparse::jacobi", "A", context, a);
  return set_up(context, a,
                [&] { return std::make_shared<Jacobi<T>>(Jacobi<T>{new_array<T>(context, a.rows)}); });
}

template <class Space, class T>
Inverse<Space, T> block_jacobi(const ContextFor<Space>& context, const Sparse<const T>& a, Index block_size) {
  check_square("sparse::block_jacobi", a);
  require(block_size >= 1, "sparse::block_jacobi", "block_size is ", block_size, " but must be 1 or more");
  check_pattern("sparse::block_jacobi", "A", context, a);
  const Index n = a.rows, size = min(block_size, max<Index>(n, 1));
  return set_up(context, a, [&] {
    return std::make_shared<BlockJacobi<T>>(
        BlockJacobi<T>{{n, size, new_array<T>(context, n * size), new_array<int>(context, n)}});
  });
}

template Inverse<Exec, Scalar> jacobi(const Context&, const Sparse<const Scalar>&);
template Inverse<Exec, Scalar> block_jacobi(const Context&, const Sparse<const Scalar>&, Index);

}  // namespace gabbro::detail
