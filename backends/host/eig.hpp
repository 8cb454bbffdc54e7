// What the host gives the eigensolvers. gpu/eig.hpp and cuda/eig.hpp explain each member.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::on_host {

struct EigTuning {
  static constexpr int threads = 1, lanes = 1;

  /// One stage is faster for as long as its matrix stays in the last cache.
  template <class T>
  static bool prefers_two_stages(const Exec& /*exec*/, Index n, bool has_vectors) {
    return n * n * sizeof(T) > (has_vectors ? 200 << 20 : 50 << 20);
  }

  template <class T>
  using HeldClasses = std::tuple<>;
  template <class T>
  static constexpr int symv_tile = 512;
  static constexpr int panel_rows = 64;
  static Index delayed_columns(Index /*n*/) { return 64; }
  static constexpr int min_chased_blocks = 4, chase_scratch = 0;

  template <class T>
  static constexpr int fused_sweeps = 96;
  template <class T>
  static constexpr int staged_sweeps = 8;

  static constexpr int bisected_together = 16;
  static int bisecting_lanes(Index /*count*/) { return 1; }
  static constexpr bool merges_by_rows = false;

  static void prefetch(const void* address) {
    for (int line = 0; line <= 256; line += 64) __builtin_prefetch(static_cast<const char*>(address) + line);
  }
};

namespace backend {

/// y -= A x and yt -= A^H xt in one pass over Width contiguous columns.
template <int Width, class T>
void subtract_both_products(const Matrix<const T> a, const T* x, T* y, const T* xt, T* yt) {
  T factors[Width], lanes[Pack<T>::size];
  Pack<T> dots[Width] = {};
  std::copy_n(x, Width, factors);
  Index i = 0;
  for (; i + Pack<T>::size <= a.rows; i += Pack<T>::size) {
    Pack<T> sum = Pack<T>::load(y + i);
    const Pack<T> own = conjugate_if(true, Pack<T>::load(xt + i));
    unrolled<Width>([&](auto j) {
      const auto elements = Pack<T>::load_once(a.data + i + j * a.col_stride);
      multiply_subtract(sum, elements, factors[j]), multiply_add(dots[j], own, elements);
    });
    sum.store(y + i);
  }
  unrolled<Width>([&](auto j) {
    dots[j].store(lanes);
    T dot(0);
    for (const T& part : lanes) dot += part;
    for (Index k = i; k < a.rows; ++k)
      y[k] -= a(k, j) * factors[j], dot += conjugate_if(true, xt[k]) * a(k, j);
    yt[j] -= conjugate_if(true, dot);
  });
}

/// Each of its columns is a few SIMD registers' worth, in the cache.
template <class T>
class Fragment {
 public:
  using Sum = T;
  static constexpr int rows = 256 / sizeof(T), cols = 8;

  class Cursor {
   public:
    Cursor(int /*lane*/, const Matrix<T>& a) : rest_(a) {}

    void read(Fragment& to) {
      to = {};
      for (int j = 0; j < min<Index>(cols, rest_.cols); ++j)
        std::copy_n(&rest_(0, j), height_, to.elements_[j]);
      rest_ = rest_.from(0, cols);
    }
    void write(const Fragment& from) {
      for (int j = 0; j < min<Index>(cols, rest_.cols); ++j)
        std::copy_n(from.elements_[j], height_, &rest_(0, j));
      rest_ = rest_.from(0, cols);
    }

   private:
    Matrix<T> rest_;
    Index height_ = min<Index>(rows, rest_.rows);
  };

  [[gnu::noinline, gnu::flatten]] void add_product(int /*lane*/, const Fragment& a, const Sum* b) {
    for (int i = 0; i < rows; i += Pack<T>::size) {
      Pack<T> sums[cols];
      unrolled<cols>([&](auto j) { sums[j] = Pack<T>::load(elements_[j] + i); });
      for (int k = 0; k < cols; ++k) {
        const auto x = Pack<T>::load(a.elements_[k] + i);
        unrolled<cols>([&](auto j) { sums[j].parts += (x * b[k + cols * j]).parts; });
      }
      unrolled<cols>([&](auto j) { sums[j].store(elements_[j] + i); });
    }
  }

 private:
  T elements_[cols][rows] = {};
};

}  // namespace backend
}  // namespace gabbro::detail::on_host
