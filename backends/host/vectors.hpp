// The host's product of a matrix and a vector.
#pragma once

#include <host/simd.hpp>

namespace gabbro::detail::on_host::backend {

using detail::conjugate_if, detail::multiply_add;  // which those of Packs would hide

/// y += A x for Width columns that are contiguous, as y is.
template <int Width, class T>
void add_columns(const Matrix<const T> a, const T (&x)[Width], T* y) {
  Index i = 0;
  for (; i + Pack<T>::size <= a.rows; i += Pack<T>::size) {
    auto sum = Pack<T>::load(y + i);
    unrolled<Width>([&](auto j) {
      sum.parts += (conjugate_if(a.conjugated, Pack<T>::load(a.data + i + j * a.col_stride)) * x[j]).parts;
    });
    sum.store(y + i);
  }
  for (; i < a.rows; ++i) {
    for (int j = 0; j < Width; ++j) multiply_add(y[i], conjugate_if(a.conjugated, a(i, j)), x[j]);
  }
}

/// Row i of A times x.
template <class T>
T dot_row(const Matrix<const T> a, Index i, const Matrix<const T> x) {
  constexpr int size = Pack<T>::size;
  T sum(0);
  Index j = 0;
  if (a.col_stride == 1 && x.row_stride == 1 && a.cols >= 2 * size) {
    Pack<T> sums[2] = {};
    for (; j + 2 * size <= a.cols; j += 2 * size) {
      unrolled<2>([&](auto e) {
        multiply_add(sums[e], conjugate_if(a.conjugated, Pack<T>::load(a.address(i, j + e * size))),
                     Pack<T>::load(x.data + j + e * size));
      });
    }
    T parts[size];
    Pack<T>{sums[0].parts + sums[1].parts}.store(parts);
    for (const T& part : parts) sum += part;
  }
  for (; j < a.cols; ++j) multiply_add(sum, conjugate_if(a.conjugated, a(i, j)), x(j, 0));
  return sum;
}

/// y -= A x, where x and y are single columns.
template <class T>
void subtract_product(Matrix<const T> a, Matrix<const T> x, Matrix<T> y) {
  if (a.empty()) return;
  if (a.row_stride < 0) a = a.rows_reversed(), y = y.rows_reversed();
  if (a.col_stride < 0) a = a.cols_reversed(), x = x.rows_reversed();
  if (a.row_stride != 1 || y.row_stride != 1) {
    for (Index i = 0; i < a.rows; ++i) y(i, 0) -= dot_row(a, i, x);
    return;
  }
  Index j = 0;
  for (; j + 4 <= a.cols; j += 4)
    add_columns<4, T>(a.from(0, j), {-x(j, 0), -x(j + 1, 0), -x(j + 2, 0), -x(j + 3, 0)}, y.data);
  for (; j < a.cols; ++j) add_columns<1, T>(a.from(0, j), {-x(j, 0)}, y.data);
}

}  // namespace gabbro::detail::on_host::backend
