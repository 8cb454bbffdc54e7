#include <dense/bounds.hpp>
#include <dense/qr/block.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <kernels/batch/kernels.hpp>
#include <kernels/sums.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// S := D S and T := D, where D is the diagonal matrix of tau.
template <class T>
struct ScaleRows {
  Matrix<const T> tau;
  Matrix<T> s, t;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, t.rows * t.cols, [&](Index e) {
      const Index i = e % t.rows, j = e / t.rows;
      const T factor = conjugate_if(tau.conjugated, tau(i, 0));
      s(i, j) *= factor;
      t(i, j) = i == j ? factor : T(0);
    });
  }
};

}  // namespace

template <class T>
Index inner_products_workspace(const Context& context, Index m, Index count, Index cols) {
  const Index length = Tuning::slice_length(context.exec, count, cols, m);
  if (m / length < 2) return matrix_bytes<T>(count, cols);
  const Index parts = (m + length - 1) / length;
  return matrix_bytes<T>(count * cols, parts) +
         line_sums_workspace<Partials<T>>(count * cols, parts, Lines::Rows);
}

// A small product of long columns would leave most of a device idle, so slices of the rows are a batch.
template <class T>
Matrix<T> inner_products(Workspace& workspace, Matrix<const T> v, Matrix<const T> c) {
  const Context& context = workspace.context;
  if (c.row_stride < 0) v = v.rows_reversed(), c = c.rows_reversed();
  const Index length = Tuning::slice_length(context.exec, v.cols, c.cols, c.rows), slices = c.rows / length;
  // With AVX-512, OpenBLAS is a third faster at a tall product than at the wide one that is its adjoint.
  if (!backend::is_gpu && slices < 2 && c.cols > v.cols && c.by_columns() && !c.conjugated && !v.conjugated) {
    const auto w = workspace.matrix<T>(c.cols, v.cols);
    gemm(context, T(1), c.adjoint(), v, T(0), w);
    return w.adjoint();
  }
  if (slices < 2) {
    const auto w = workspace.matrix<T>(v.cols, c.cols);
    gemm(context, T(1), v.adjoint(), c, T(0), w);
    return w;
  }
  const Index done = slices * length;
  const auto parts = workspace.matrix<T>(v.cols * c.cols, slices + (done < c.rows ? 1 : 0));
  const auto shaped = [&](T* data) { return Matrix<T>{data, v.cols, c.cols, 1, v.cols}; };
  const auto sliced = [&](const Matrix<const T>& x) {
    return Batch<const T>{x.first_rows(length), slices, length * x.row_stride};
  };
  multiply(context, Part::All, T(1), sliced(v).with(Op::ConjTrans), sliced(c), T(0),
           Batch<T>{shaped(parts.data), slices, parts.col_stride});
  if (done < c.rows)
    gemm(context, T(1), v.from(done, 0).adjoint(), c.from(done, 0), T(0), shaped(parts.address(0, slices)));
  return shaped(line_sums(workspace, Partials<T>{parts}, Lines::Rows).data);
}

template <class T>
Index Block<T>::form_workspace(const Context& context, Index m, Index count) {
  return inner_products_workspace<T>(context, m, count, count) + trsm_workspace<T>(count, count);
}

// T^-1 is D^-1 + S, where S is the part of V^H V above its diagonal. A tau may be 0, so (I + D S) T = D.
template <class T>
void form_triangle(const Context& context, const Matrix<const T>& tau, const Matrix<T>& s,
                   const Matrix<T>& t) {
  launch_plain("gabbro::reflectors::scale", context, t.rows * t.cols, ScaleRows<T>{tau, s, t});
  trsm(context, Side::Left, Uplo::Upper, Op::NoTrans, Diag::Unit, T(1), s.as_input(), t);
}

template <class T>
void Block<T>::form(const Context& context, const Matrix<const T>& a, const Matrix<const T>& tau) const {
  Workspace workspace(context);
  assign(context, triangle(a, Uplo::Lower, Diag::Unit), v);
  form_triangle(context, tau, inner_products(workspace, v.as_input(), v.as_input()), t);
}

template <class T>
Index Block<T>::apply_workspace(const Context& context, Index m, Index count, Index cols) {
  return matrix_bytes<T>(count, cols) + inner_products_workspace<T>(context, m, count, cols);
}

template <class T>
Matrix<const T> Block<T>::coefficients(Workspace& workspace, Op op, const Matrix<const T>& c) const {
  const auto w = workspace.matrix<T>(v.cols, c.cols);
  const auto products = inner_products(workspace, v.as_input(), c);
  gemm(workspace.context, T(1), t.as_input().with(op), products.as_input(), T(0), w);
  return w.as_input();
}

template <class T>
void Block<T>::apply(const Context& context, Op op, Matrix<T> c, const int* skip) const {
  if (c.col_stride < 0) c = c.cols_reversed();
  Workspace workspace(context);
  gemm(context, T(-1), v.as_input(), coefficients(workspace, op, c.as_input()), T(1), c, skip);
}

template struct Block<Scalar>;
template void form_triangle(const Context&, const Matrix<const Scalar>&, const Matrix<Scalar>&,
                            const Matrix<Scalar>&);
template Index inner_products_workspace<Scalar>(const Context&, Index, Index, Index);
template Matrix<Scalar> inner_products(Workspace&, Matrix<const Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail::GABBRO_BACKEND
