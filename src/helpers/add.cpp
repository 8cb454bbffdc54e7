// Copying, filling and adding matrices.
#include <gabbro/detail/entries.hpp>
#include <helpers/elements.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct Add {
  T alpha, beta;
  GABBRO_KERNEL bool reads_output() const { return beta != T(0); }
  GABBRO_KERNEL T operator()(const T& x, const T& y) const {
    return reads_output() ? scaled(alpha, x) + scaled(beta, y) : scaled(alpha, x);
  }
};

}  // namespace

template <class Space, class T>
void add(const Space& exec, T alpha, Source<T> a, T beta, Matrix<T> b, Band band, const int* unless) {
  if (alpha == T(0) && beta == T(1)) return;
  if (alpha == T(0)) a = constant(b, T(0), T(0));
  a.stored = {most(a.stored.lowest, band.lowest), least(a.stored.highest, band.highest)};
  for_each_element("gabbro::add", exec, a, b, band, unless, Add<T>{alpha, beta});
}

template <class Space, class T>
void symmetrize(const Space& exec, Symmetry symmetry, Uplo uplo, Matrix<T> a) {
  auto mirror = triangle(mirrored(symmetry, a), other(uplo));
  mirror.has_real_diagonal = symmetry == Symmetry::Hermitian;
  assign(exec, mirror, a, mirror.stored);
}

template <class Space, class T>
void transpose(const Space& exec, Matrix<const T> a, Matrix<T> b) {
  if (a.data != b.data || b.rows != b.cols) return assign(exec, whole(a), b);
  // In place, each strip of rows trades with the strip of columns that meets it on the diagonal.
  const auto width = most<Index>(room_for_copies / sizeof(T) / most<Index>(b.rows, 1), 1);
  for (Index k = 0; k < b.rows; k += width) {
    Workspace workspace(exec);
    const auto columns = b.block(k, k, b.rows, width);
    const auto kept = workspace.matrix_like(columns);
    const Index next = k + columns.cols;
    assign(exec, whole(a.block(k, k, b.rows, width)), kept);
    assign(exec, whole(a.block(k, next, width, b.cols)), b.block(k, next, width, b.cols));
    assign(exec, whole(kept), columns);
  }
}

template void add(const Exec&, Scalar, Source<Scalar>, Scalar, Matrix<Scalar>, Band, const int*);
template void symmetrize(const Exec&, Symmetry, Uplo, Matrix<Scalar>);
template void transpose(const Exec&, Matrix<const Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
