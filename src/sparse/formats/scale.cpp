// Diagonal scaling.
#include <sparse/checks.hpp>
#include <sparse/formats/structure.hpp>

namespace gabbro::detail {
namespace {

/// factors(i) := what gives row i of a matrix without repeats its unit size.
template <class T>
void measure(const Context& context, const Sparse<T>& a, bool is_diagonal, Real<T>* factors) {
  using R = Real<T>;
  for_each(
      "gabbro::sparse::measure", context, a.rows, GABBRO_LAMBDA(Index i) {
        R size = 0;
        a.for_row(i, [&](Index k, Index j) {
          if (!is_diagonal || j == i) size = std::hypot(size, modulus(a.values[k]));
        });
        const R factor = 1 / (is_diagonal ? std::sqrt(size) : size);
        factors[i] = factor > 0 && is_finite(factor) ? factor : 1;
      });
}

template <class T>
void scale_entries(const Context& context, sparse::Scale how, const Sparse<T>& a, Real<T>* left,
                   Real<T>* right) {
  for_each(
      "gabbro::sparse::scale", context, a.cols, GABBRO_LAMBDA(Index j) {
        if (how != sparse::Scale::UnitColumn) right[j] = how == sparse::Scale::UnitDiagonal ? left[j] : 1;
      });
  for_each(
      "gabbro::sparse::scale", context, a.rows, GABBRO_LAMBDA(Index i) {
        if (how == sparse::Scale::UnitColumn) left[i] = 1;
        // An entry and its mirror image take their factors in the same order, and so stay equal.
        a.for_row(i, [&](Index k, Index j) {
          a.values[k] = a.values[k] * min(left[i], right[j]) * max(left[i], right[j]);
        });
      });
}

template <class T>
void multiply_rows(const Context& context, const Matrix<const Real<T>>& factors, const Matrix<T>& b) {
  for_each(
      "gabbro::sparse::scale", context, b.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < b.cols; ++j) b(i, j) *= factors(i, 0);
      });
}

}  // namespace

template <class Space, class T>
void SparseScaling<Space, T>::scale(const ContextFor<Space>& context, sparse::Scale how, const Sparse<T>& a,
                                    Real<T>* left, Real<T>* right) {
  check_option("sparse::scale", "how", static_cast<int>(how), static_cast<int>(sparse::Scale::UnitColumn));
  const bool is_diagonal = how == sparse::Scale::UnitDiagonal, by_columns = how == sparse::Scale::UnitColumn;
  if (is_diagonal) check_square("sparse::scale", a);
  const auto lines =
      Held<T>::of("sparse::scale", context, by_columns ? Op::Trans : Op::NoTrans, a.as_input());
  measure(context, lines.described(), is_diagonal, by_columns ? right : left);
  scale_entries(context, how, a, left, right);
  context.exec.fence();
}

template <class Space, class T>
void SparseScaling<Space, T>::scale_rows(const char* routine, const ContextFor<Space>& context,
                                         Matrix<const Real<T>> factors, Matrix<T> b) {
  require(b.rows == factors.rows, routine, Argument("the argument", b), " but must have ", factors.rows,
          " rows");
  check_data(routine, Argument("the argument", b));
  multiply_rows(context, factors, b);
}

template struct SparseScaling<Exec, Scalar>;

}  // namespace gabbro::detail
