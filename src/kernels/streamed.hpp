// Householder's QR of a few columns where they lie: for the host, and for more rows than there are registers
// for. A row belongs to one thread throughout, so threads share nothing but sums.
#pragma once

#include <kernels/grid_reduction.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T, class AnyMember>
class Streamed {
 public:
  static constexpr int width = Tuning::streamed_width<T>, threads = Tuning::panel_threads;
  using Sums = GridReduction<T, threads, 2 * width, AnyMember>;

  GABBRO_KERNEL explicit Streamed(Sums& reduction) : reduction_(reduction) {}

  /// Factors at most `width` columns. One pass applies a reflector and takes the sums for the next.
  GABBRO_KERNEL void factor(const Matrix<T>& a, Index origin, const Matrix<T>& tau) const {
    const Index end = origin + min(a.rows - origin, a.cols);
    Scale<Real<T>> scale;
    Reflector<T> h;
    T w[width] = {};
    bool is_pending = false;
    for (Index k = origin;;) {
      const auto rest = a.from(0, k - origin);
      T sums[2 * width] = {};
      for_rows(rest, is_pending ? k - 1 : k, is_pending ? rest.from(0, -1) : rest,
               [&](Index i, T first, T* row) {
                 if (is_pending) {
                   const T v = i < k ? T(1) : h.element(first);
                   rest(i, -1) = i < k ? T(h.beta) : v;
                   update(rest, i, row, v, w);
                 }
                 const T x = i > k ? scale(row[0]) : T(0);
                 row[0] = x;
                 add_products(sums, x, row);
               });
      if (k == end) return;
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j) sums[width + j] = owns(k) && j < rest.cols ? rest(k, j) : T(0);
      reduction_.sum_each(sums);

      const auto squares = real_part(sums[0]);
      if ((is_pending = scale.suits(squares))) {
        h = Reflector<T>(sums[width], squares, scale);
        GABBRO_UNROLL
        for (int j = 1; j < width; ++j) w[j - 1] = conjugate(h.tau) * h.product(sums[width + j], sums[j]);
        if (reduction_.rank() == 0) tau(k, 0) = h.tau;
        ++k;
      }
      scale = scale.after(squares);
    }
  }

  /// C -= tau v v^H C for at most `width` columns, where v has its 1 in row k and the rest under it in
  /// `column`.
  GABBRO_KERNEL void reflect(const Matrix<const T>& column, Index k, const T& tau, const Matrix<T>& c) const {
    const auto element = [&](Index i, const T& x) {
      return i == k ? T(1) : conjugate_if(column.conjugated, x);
    };
    T w[width] = {};
    for_rows(c, k, column, [&](Index i, T x, T* row) { add_products(w, element(i, x), row); });
    reduction_.sum_each(w);
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) w[j] *= tau;
    for_rows(c, k, column, [&](Index i, T x, T* row) { update(c, i, row, element(i, x), w); });
  }

 private:
  GABBRO_KERNEL bool owns(Index i) const { return i % reduction_.size() == reduction_.rank(); }

  /// Calls f(i, column(i), row i of A) on this thread's rows from `begin` on. A few are read at once.
  template <class Column, class F>
  GABBRO_KERNEL void for_rows(const Matrix<T>& a, Index begin, const Column& column, const F& f) const {
    constexpr int together = Tuning::streamed_rows;
    const Index size = reduction_.size(), start = begin / size * size + reduction_.rank();
    const auto cols = static_cast<int>(a.cols);
    for (Index first = start < begin ? start + size : start; first < a.rows; first += together * size) {
      T x[together], rows[together][width];
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        const Index i = first + e * size;
        x[e] = i < a.rows ? column(i, 0) : T(0);
        const T* element = a.address(i, 0);
        GABBRO_UNROLL
        for (int j = 0; j < width; ++j, element += a.col_stride)
          rows[e][j] = ((i < a.rows) & (j < cols)) ? *element : T(0);
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        if (first + e * size < a.rows) f(first + e * size, x[e], rows[e]);
      }
    }
  }

  GABBRO_KERNEL static void add_products(T* sums, const T x, const T* row) {
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j) multiply_add(sums[j], conjugate(x), row[j]);
  }

  GABBRO_KERNEL static void update(const Matrix<T>& a, Index i, T* row, const T v, const T* w) {
    T* element = a.address(i, 0);
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j, element += a.col_stride) {
      multiply_subtract(row[j], v, w[j]);
      if (j < static_cast<int>(a.cols)) *element = row[j];
    }
  }

  Sums& reduction_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
