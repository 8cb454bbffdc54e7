// The product of a matrix and a vector.
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <kernels/sums.hpp>

namespace gabbro::detail {
namespace {

/// Rows of A x, or columns of x^T A.
template <class T>
struct Products : TermsOf<T> {
  using Sum = T;
  Matrix<const T> x;

  template <int Count>
  GABBRO_KERNEL void add_to_rows(const Run<Count>& run, const T (&elements)[Count], T (&rows)[Count]) const {
    add_each(rows, [&, factor = x(run.j, 0)](int e) { return elements[e] * factor; });
  }
  template <int Count>
  GABBRO_KERNEL T sum_down(const Run<Count>& run, const T (&elements)[Count]) const {
    T factors[Count];
    Run<Count>{run.i, 0, run.step}.read(Source<T>{x}, factors);
    return sum_of<Count>([&](int e) { return elements[e] * factors[e]; });
  }
};

}  // namespace

template <class T>
Index GABBRO_BACKEND::gemv_workspace(const Matrix<const T>& a) {
  return goes_down(a) ? line_sums_workspace<Products<T>>(a.rows, a.cols, Lines::Rows)
                      : line_sums_workspace<Products<T>>(a.cols, a.rows, Lines::Columns);
}

template <class Space, class T>
void gemv(const ContextFor<Space>& context, T alpha, Matrix<const T> a, Matrix<const T> x, T beta,
          Matrix<T> y) {
  if (alpha == T(0) || a.empty()) return add(context, T(0), whole(y), beta, y);
  context.reserve(gemv_workspace(a));
  Workspace workspace(context);
  const auto product = goes_down(a)
                           ? line_sums(workspace, Products<T>{{whole(a)}, x}, Lines::Rows)
                           : line_sums(workspace, Products<T>{{whole(a.transposed())}, x}, Lines::Columns);
  add(context, alpha, whole(product), beta, y);
}

template Index GABBRO_BACKEND::gemv_workspace(const Matrix<const Scalar>&);
template void gemv(const Context&, Scalar, Matrix<const Scalar>, Matrix<const Scalar>, Scalar,
                   Matrix<Scalar>);

}  // namespace gabbro::detail
