// A row that grows by an element at a time, in the registers of a few neighbouring threads of a GPU.
#pragma once

#include <kernels/grid_reduction.hpp>
#include <kernels/pivot_keys.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The Lanes take its RowParts in turn. It starts as zeros.
template <class T, int Size, int Lanes>
class HeldRow {
  static constexpr int together = RowPart<T>::size, held = Size / Lanes, run = 8;
  static_assert(held % run == 0);

 public:
  GABBRO_KERNEL explicit HeldRow(int rank) : rank_(rank) {}

  /// All lanes call it with the same arguments.
  GABBRO_KERNEL void set(int place, const T& value) {
    const auto part = static_cast<unsigned>(place) / together;
    set<0, held>(static_cast<int>(part / Lanes * together + static_cast<unsigned>(place) % together),
                 part % Lanes == lane(), value);
  }

  /// Its product with Size aligned elements in scratch, which are zeros after the first `count`. Whole groups
  /// of 32 threads must call it.
  GABBRO_KERNEL T times(const T* x, int count) const {
    const auto* const parts = reinterpret_cast<const RowPart<T>*>(x) + lane();
    T sums[4] = {};
    GABBRO_UNROLL
    for (int first = 0; first < held; first += 2 * run) {
      if (first * Lanes >= count) break;
      GABBRO_UNROLL
      for (int c = first / together; c < min(first + 2 * run, held) / together; ++c) {
        const RowPart<T> part = parts[c * Lanes];
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e)
          multiply_add(sums[(c * together + e) % 4], elements_[c * together + e], part.elements[e]);
      }
    }
    return sum_across<1, Lanes>((sums[0] + sums[1]) + (sums[2] + sums[3]), rank_);
  }

 private:
  GABBRO_KERNEL unsigned lane() const { return static_cast<unsigned>(rank_) % Lanes; }

  /// Registers cannot be indexed, so this searches those from First to Last by halves.
  template <int First, int Last>
  GABBRO_KERNEL void set(int e, bool is_own, const T& value) {
    if constexpr (Last - First > run) {
      constexpr int middle = First + (Last - First) / run / 2 * run;
      e < middle ? set<First, middle>(e, is_own, value) : set<middle, Last>(e, is_own, value);
    } else {
      GABBRO_UNROLL
      for (int c = First; c < Last; ++c) elements_[c] = choose(is_own && c == e, value, elements_[c]);
    }
  }

  int rank_;
  T elements_[held] = {};
};

}  // namespace gabbro::detail::GABBRO_BACKEND
