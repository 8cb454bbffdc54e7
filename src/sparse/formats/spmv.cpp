// The product of a sparse matrix and vectors, in any format with rows.
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/walks.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct AddProduct {
  T alpha, beta;
  Matrix<T> y;

  GABBRO_KERNEL void operator()(int j, Index i, const T& product) const {
    y(i, j) = beta == T(0) ? scaled(alpha, product) : scaled(alpha, product) + scaled(beta, y(i, j));
  }
};

}  // namespace

template <class Space, class T>
void spmv(const ContextFor<Space>& context, T alpha, const Sparse<const T>& a, Matrix<const T> x, T beta,
          Matrix<T> y) {
  check_vectors("sparse::spmv", a, Argument("x", x), Argument("y", y));
  if (alpha != T(0)) check_overlap("sparse::spmv", {values_of(a), {"x", x}, {"y", y}});
  if (y.empty()) return;
  if (alpha == T(0)) return add(context, T(0), constant(y, T(0), T(0)), beta, y);
  for (Index j = 0; j < y.cols; j += max_columns)
    for_each_product("gabbro::sparse::spmv", context, a, x.block(0, j, x.rows, max_columns),
                     AddProduct<T>{alpha, beta, y.from(0, j)});
}

template void spmv(const Context&, Scalar, const Sparse<const Scalar>&, Matrix<const Scalar>, Scalar,
                   Matrix<Scalar>);

}  // namespace gabbro::detail
