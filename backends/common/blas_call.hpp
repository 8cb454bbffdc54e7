// A matrix product in the terms of the Fortran BLAS, for a backend to hand to its vendor.
#pragma once

#include <algorithm>
#include <climits>
#include <gabbro/detail/batch.hpp>
#include <optional>

namespace gabbro::detail {

template <class T>
struct BlasGemm {
  struct Operand {
    char op;  ///< 'N', 'T' or 'C'
    const T* data;
    int ld;
    Index stride = 0;
  };
  int m, n, k;
  T alpha;
  Operand a, b;
  T beta;
  T* c;
  int ldc;
  int count = 1;  ///< of such products, whose operands are each a stride apart
  Index c_stride = 0;
};

/// The leading dimension of `a`, if it is column-major and within the reach of the BLAS' integers.
template <class T>
std::optional<int> leading_dimension(const Matrix<T>& a) {
  const Index ld = a.cols == 1 ? a.rows : a.col_stride;
  if ((a.rows > 1 && a.row_stride != 1) || ld < a.rows || std::max(ld, a.cols) > INT_MAX) return std::nullopt;
  return static_cast<int>(ld);
}

template <class T>
std::optional<typename BlasGemm<T>::Operand> blas_operand(const Matrix<const T>& a) {
  if (const auto ld = leading_dimension(a); ld && !a.conjugated) return {{'N', a.data, *ld}};
  if (const auto ld = leading_dimension(a.transposed())) return {{a.conjugated ? 'C' : 'T', a.data, *ld}};
  return std::nullopt;
}

/// C := alpha A B + beta C, if the BLAS can express it. It cannot take a matrix without a unit stride,
/// nor conjugate one without transposing it.
template <class T>
std::optional<BlasGemm<T>> as_blas_gemm(T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  // An index that runs backwards in both of its matrices may as well run forwards.
  if (c.row_stride < 0) a = a.rows_reversed(), c = c.rows_reversed();
  if (c.col_stride < 0) b = b.cols_reversed(), c = c.cols_reversed();
  if (a.col_stride < 0) a = a.cols_reversed(), b = b.rows_reversed();
  if (!leading_dimension(c)) {
    const auto first = b.transposed();
    b = a.transposed(), a = first, c = c.transposed();
  }
  const auto left = blas_operand(a);
  const auto right = blas_operand(b);
  const auto ldc = leading_dimension(c);
  if (!left || !right || !ldc) return std::nullopt;
  return BlasGemm<T>{static_cast<int>(c.rows),
                     static_cast<int>(c.cols),
                     static_cast<int>(a.cols),
                     alpha,
                     *left,
                     *right,
                     beta,
                     c.data,
                     *ldc};
}

/// The same for batches. Vendors may ask more alignment of an array's pointers than the host can check.
template <class T>
std::optional<BlasGemm<T>> as_blas_gemm(T alpha, const Batch<const T>& a, const Batch<const T>& b, T beta,
                                        const Batch<T>& c) {
  const auto is_plain = [](const auto& x) { return !x.varies && x.pointers == nullptr && x.stride >= 0; };
  if (!is_plain(a) || !is_plain(b) || !is_plain(c) || c.count > INT_MAX) return std::nullopt;
  auto call = as_blas_gemm(alpha, a.uniform(0), b.uniform(0), beta, c.uniform(0));
  if (!call) return call;
  call->count = static_cast<int>(c.count), call->a.stride = a.stride, call->b.stride = b.stride,
  call->c_stride = c.stride;
  if (!leading_dimension(c.first)) std::swap(call->a.stride, call->b.stride);
  return call;
}

}  // namespace gabbro::detail
