// A thread's share of a pass over a matrix that is bound by memory.
#pragma once

#include <gabbro/detail/source.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Count elements of column j, from row i on and `step` rows apart.
template <int Count>
struct Run {
  Index i, j;
  int step;

  /// Those of the elements that lie both in a matrix and in a band of it.
  class Within {
   public:
    template <class T>
    GABBRO_KERNEL Within(const Run& run, const Matrix<T>& a, const Band& band)
        : step_(run.step),
          first_(near(band.lowest + run.j - run.i)),
          last_(run.j < a.cols ? near(min(band.highest + run.j, a.rows - 1) - run.i) : -1) {}

    GABBRO_KERNEL bool has(int e) const { return (e * step_ >= first_) & (e * step_ <= last_); }
    GABBRO_KERNEL bool is_empty() const { return last_ < 0 || first_ > (Count - 1) * step_; }

   private:
    GABBRO_KERNEL static int near(Index rows) {
      return static_cast<int>(max<Index>(min<Index>(rows, INT_MAX), -1));
    }
    int step_, first_, last_;
  };

  template <class T>
  GABBRO_KERNEL Within within(const Matrix<T>& a, const Band& band) const {
    return {*this, a, band};
  }

  /// Calls f(e, the address of element e), whether there is such an element or not.
  template <class T, class F>
  GABBRO_KERNEL void for_each(const Matrix<T>& a, const F& f) const {
    T* element = a.address(i, j);
    GABBRO_UNROLL
    for (int e = 0; e < Count; ++e, element += step * a.row_stride) f(e, element);
  }

  /// Beyond the edges of the matrix, x is what it is outside the stored band.
  template <class T>
  GABBRO_KERNEL void read(const Source<T>& a, T (&x)[Count]) const {
    const Within stored = within(a.matrix, a.stored);
    for_each(a.matrix, [&](int e, const T* element) {
      x[e] = a.outside;
      if (stored.has(e)) x[e] = conjugate_if(a.matrix.conjugated, *element);
    });
    const Within diagonal = within(a.matrix, {0, 0});
    if (diagonal.is_empty()) return;
    GABBRO_UNROLL
    for (int e = 0; e < Count; ++e) {
      if (diagonal.has(e) && a.has_real_diagonal) x[e] = T(real_part(x[e]));
      if (diagonal.has(e) && !stored.has(e)) x[e] = a.diagonal;
    }
  }
};

/// Whether a pass over A should go down its columns.
template <class T>
bool goes_down(const Matrix<T>& a) {
  return a.cols == 1 || (a.rows > 1 && a.by_columns());
}

}  // namespace gabbro::detail::GABBRO_BACKEND
