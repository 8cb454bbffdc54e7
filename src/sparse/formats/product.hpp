// The values of a sparse matrix product whose pattern is known, row by row (Gustavson, 1978).
//
// The lanes of a group share a row of B, whose columns differ, and take the entries of A's row in turn. So
// each sum has a fixed order, and needs no atomic operation.
#pragma once

#include <sparse/formats/compressed.hpp>
#include <sparse/formats/row_groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// terms.a is the pattern of A, and terms(lane, k, add) calls add(column, value) for the lane's share of what
/// entry k adds to its row.
template <class T, class Terms>
struct SumTerms {
  static constexpr int per_lane = Tuning::sums_per_lane, hints = Tuning::position_hints;
  struct Scratch {
    T sums[Plain::threads * per_lane];
    int columns[Plain::threads * per_lane];
    int positions[hints];  ///< of a column of the row that has these low bits, which usually saves the search
  };

  Terms terms;
  Rows c;
  T* values;

  GABBRO_KERNEL void operator()(const Lane& lane, Scratch& scratch) const {
    const Span result = lane.has_item ? c[lane.item] : Span();
    const Span row = lane.has_item ? terms.a[lane.item] : Span();
    const auto length = static_cast<int>(result.length());
    const bool is_staged = Plain::threads > 1 && length <= lane.count * per_lane;
    const int slot = lane.leader * per_lane;
    T* const sums = is_staged ? &scratch.sums[slot] : values + result.first;
    const int* const columns = is_staged ? &scratch.columns[slot] : c.columns + result.first;
    for (int e = lane.rank; e < length; e += lane.count) {
      sums[e] = T(0);
      if (is_staged) scratch.columns[slot + e] = c.columns[result.first + e];
      if (hints > 1) scratch.positions[columns[e] & (hints - 1)] = e;
    }

    const auto add = [&](int j, const T& value) {
      const int hint = hints > 1 ? scratch.positions[j & (hints - 1)] : 0;
      sums[hints > 1 && columns[hint] == j ? hint : position_of(columns, length, j)] += value;
    };
    const Index end = row.first + lane.longest(row.length());
    for (Index k = row.first; k < end; ++k) {
      backend::lane_barrier();
      if (k < row.end) terms(lane, k, add);
    }
    backend::lane_barrier();
    for (int e = lane.rank; is_staged && e < length; e += lane.count) values[result.first + e] = sums[e];
  }
};

/// Queues the values of C, where an entry of A has about `width` terms.
template <class T, class Terms>
void sum_terms(const Context& context, const Terms& terms, double width, const Rows& c, T* values) {
  const int lanes = lanes_for(max(width / 1.5, 1.5 * c.mean_length() / Tuning::sums_per_lane));
  for_each_group("gabbro::sparse::product", context, c.rows, lanes, SumTerms<T, Terms>{terms, c, values});
}

template <class T>
struct ProductTerms {
  Rows a, b;
  const T *a_values, *b_values;

  template <class Add>
  GABBRO_KERNEL void operator()(const Lane& lane, Index k, const Add& add) const {
    const Span other = b[a.columns[k]];
    const T factor = a_values[k];
    for (Index l = other.first + lane.rank; l < other.end; l += lane.count)
      add(b.columns[l], factor * b_values[l]);
  }
};

/// Queues C := A B. A row of B must have no repeats.
template <class T>
void product_values(const Context& context, const Rows& a, const T* a_values, const Rows& b,
                    const T* b_values, const Rows& c, T* c_values);

}  // namespace gabbro::detail::GABBRO_BACKEND
