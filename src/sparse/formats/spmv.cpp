// The product of a sparse matrix and vectors, in any format with rows.
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/walks.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct Multiply {
  ProductWalk<T> walk;
  T alpha, beta;
  Matrix<T> y;

  GABBRO_KERNEL void operator()(const Member& member) const {
    walk(member, [&](Index i, const T& product) {
      y(i, 0) = beta == T(0) ? scaled(alpha, product) : scaled(alpha, product) + scaled(beta, y(i, 0));
    });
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
  for (Index j = 0; j < y.cols; ++j) {
    const auto walk = ProductWalk<T>::of(a, x.address(0, j), x.row_stride);
    launch<Split, void>("gabbro::sparse::spmv", context, walk.split.teams(),
                        Multiply<T>{walk, alpha, beta, y.from(0, j)});
  }
}

template void spmv(const Context&, Scalar, const Sparse<const Scalar>&, Matrix<const Scalar>, Scalar,
                   Matrix<Scalar>);

}  // namespace gabbro::detail
