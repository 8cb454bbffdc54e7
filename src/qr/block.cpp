#include <batched/algorithms.hpp>
#include <gabbro/detail/entries.hpp>
#include <qr/block.hpp>
#include <tile/sums.hpp>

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

// A small product of long columns would leave most of a device idle, so slices of the rows are a batch.
template <class T>
Matrix<T> inner_products(const Exec& exec, Workspace& workspace, Matrix<const T> v, Matrix<const T> c) {
  if (c.row_stride < 0) v = v.rows_reversed(), c = c.rows_reversed();
  const Index length = Tuning::slice_length(exec, v.cols, c.cols, c.rows), slices = c.rows / length;
  if (slices < 2) {
    const auto w = workspace.matrix<T>(v.cols, c.cols);
    gemm(exec, T(1), v.adjoint(), c, T(0), w);
    return w;
  }
  const Index done = slices * length;
  const auto parts = workspace.matrix<T>(v.cols * c.cols, slices + (done < c.rows ? 1 : 0));
  const auto shaped = [&](T* data) { return Matrix<T>{data, v.cols, c.cols, 1, v.cols}; };
  const auto sliced = [&](const Matrix<const T>& x) {
    return Batch<const T>{x.first_rows(length), slices, length * x.row_stride};
  };
  multiply(exec, Part::All, T(1), sliced(v).with(Op::ConjTrans), sliced(c), T(0),
           Batch<T>{shaped(parts.data), slices, parts.col_stride});
  if (done < c.rows)
    gemm(exec, T(1), v.from(done, 0).adjoint(), c.from(done, 0), T(0), shaped(parts.address(0, slices)));
  return shaped(line_sums(exec, workspace, Partials<T>{parts}, Lines::Rows).data);
}

// T^-1 is D^-1 + S, where S is the part of V^H V above its diagonal. A tau may be 0, so (I + D S) T = D.
template <class T>
void Block<T>::form(const Exec& exec, const Matrix<const T>& a, const Matrix<const T>& tau) const {
  Workspace workspace(exec);
  assign(exec, triangle(a, Uplo::Lower, Diag::Unit), v);
  const auto s = inner_products(exec, workspace, v.as_input(), v.as_input());
  launch_plain("gabbro::reflectors::scale", exec, t.rows * t.cols, ScaleRows<T>{tau, s, t});
  trsm(exec, Side::Left, Uplo::Upper, Op::NoTrans, Diag::Unit, T(1), s.as_input(), t);
}

template <class T>
void Block<T>::apply(const Exec& exec, Op op, Matrix<T> c, const int* unless) const {
  if (c.col_stride < 0) c = c.cols_reversed();
  Workspace workspace(exec);
  const auto w = workspace.matrix<T>(v.cols, c.cols);
  const auto products = inner_products(exec, workspace, v.as_input(), c.as_input());
  gemm(exec, T(1), t.as_input().with(op), products.as_input(), T(0), w);
  gemm(exec, T(-1), v.as_input(), w.as_input(), T(1), c, unless);
}

template struct Block<Scalar>;
template Matrix<Scalar> inner_products(const Exec&, Workspace&, Matrix<const Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail::GABBRO_BACKEND
