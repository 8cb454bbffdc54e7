// Copying, filling and adding matrices.
#include <dense/helpers/elements.hpp>
#include <gabbro/detail/entries/helpers.hpp>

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
void add(const ContextFor<Space>& context, T alpha, Source<T> a, T beta, Matrix<T> b, Band band,
         const int* skip) {
  if (alpha == T(0) && beta == T(1)) return;
  if (alpha == T(0)) a = constant(b, T(0), T(0));
  a.stored = {max(a.stored.lowest, band.lowest), min(a.stored.highest, band.highest)};
  for_each_element("gabbro::add", context, a, b, band, skip, Add<T>{alpha, beta});
}

template <class Space, class T>
void symmetrize(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a) {
  auto mirror = triangle(mirrored(symmetry, a), other(uplo));
  mirror.has_real_diagonal = symmetry == Symmetry::Hermitian;
  assign(context, mirror, a, mirror.stored);
}

template <class Space, class T>
void transpose(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b) {
  if (a.data != b.data || b.rows != b.cols) return assign(context, whole(a), b);
  // In place, each strip of rows trades with the strip of columns that meets it on the diagonal.
  const auto width = max<Index>(max_copy_bytes / sizeof(T) / max<Index>(b.rows, 1), 1);
  context.reserve(matrix_bytes<T>(b.rows, min(width, b.rows)));
  for (Index k = 0; k < b.rows; k += width) {
    Workspace workspace(context);
    const auto columns = b.block(k, k, b.rows, width);
    const auto kept = workspace.matrix_like(columns);
    const Index next = k + columns.cols;
    assign(context, whole(a.block(k, k, b.rows, width)), kept);
    assign(context, whole(a.block(k, next, width, b.cols)), b.block(k, next, width, b.cols));
    assign(context, whole(kept), columns);
  }
}

template void add(const Context&, Scalar, Source<Scalar>, Scalar, Matrix<Scalar>, Band, const int*);
template void symmetrize(const Context&, Symmetry, Uplo, Matrix<Scalar>);
template void transpose(const Context&, Matrix<const Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
