#include <sparse/formats/compressed.hpp>
#include <sparse/formats/row_groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Batcher's bitonic sort, in the form whose comparisons all put the lesser item first, which suits any
/// count.
GABBRO_KERNEL void sort_among_lanes(const Lane& lane, int* items, unsigned count) {
  const Index longest = lane.longest(count);
  for (unsigned half = 1; half < longest; half *= 2) {
    for (unsigned stride = half; stride > 0; stride /= 2) {
      backend::lane_barrier();
      for (unsigned pair = lane.rank;; pair += lane.count) {
        const unsigned low = 2 * pair - (pair & (stride - 1));
        const unsigned high = stride == half ? low ^ (2 * half - 1) : low + stride;
        if (low >= count) break;
        if (high >= count) continue;
        const int first = items[low], second = items[high];
        if (second < first) items[low] = second, items[high] = first;
      }
    }
  }
  backend::lane_barrier();
}

/// One thread places each of a few different items by counting the lesser ones, which needs no branch.
template <int Size>
GABBRO_KERNEL void sort_by_counting(int* items, Index count) {
  int copy[Size];
  for (int e = 0; e < Size; ++e) copy[e] = INT_MAX;
  for (Index e = 0; e < count; ++e) copy[e] = items[e];
  for (Index e = 0; e < count; ++e) {
    int lesser = 0;
    GABBRO_UNROLL_ON_GPU
    for (const int other : copy) lesser += other < copy[e] ? 1 : 0;
    items[lesser] = copy[e];
  }
}

GABBRO_KERNEL void sort_alone(int* items, Index count) {
  if (count <= 16) return sort_by_counting<16>(items, count);
  if (count <= 64) return sort_by_counting<64>(items, count);
  shell_sort(items, count, [](int j, int k) { return j < k; });
}

struct SortRow {
  static constexpr int per_lane = Tuning::sums_per_lane;
  struct Scratch {
    int items[Plain::threads * per_lane];
  };

  const Index* offsets;
  int* columns;

  GABBRO_KERNEL void operator()(const Lane& lane, Scratch& scratch) const {
    const Span span = lane.has_item ? Span{offsets[lane.item], offsets[lane.item + 1]} : Span();
    int* const row = columns + span.first;
    if (Plain::threads == 1) return sort_alone(row, span.length());
    const int count = static_cast<int>(span.length()), staged = count <= lane.count * per_lane ? count : 0;
    int* const items = staged > 0 ? &scratch.items[Index{lane.leader} * per_lane] : row;
    for (int e = lane.rank; e < staged; e += lane.count) items[e] = row[e];
    sort_among_lanes(lane, items, count);
    for (int e = lane.rank; e < staged; e += lane.count) row[e] = items[e];
  }
};

}  // namespace

Compressed regular_pattern(const Context& context, Index rows, Index length, Index cols) {
  Compressed pattern(new_array<Index>(context, rows + 1), new_array<int>(context, rows * length), cols);
  Index* const offsets = pattern.held_offsets.data();
  int* const columns = pattern.held_columns.data();
  for_each(
      "gabbro::sparse::pattern", context, rows + 1, GABBRO_LAMBDA(Index i) { offsets[i] = i * length; });
  for_each(
      "gabbro::sparse::pattern", context, pattern.size,
      GABBRO_LAMBDA(Index k) { columns[k] = static_cast<int>(k % cols); });
  return pattern;
}

void sort_rows(const Context& context, const Compressed& a) {
  for_each_group("gabbro::sparse::sort", context, a.rows, lanes_for(a.mean_length() / 3),
                 SortRow{a.offsets, a.held_columns.data()});
}

Compressed transposed_pattern(const Context& context, const Rows& a) {
  const auto starts = zeros<Index>(context, a.cols + 1);
  Index* const offsets = starts.data();
  for_each(
      "gabbro::sparse::transpose", context, a.size, GABBRO_LAMBDA(Index k) {
        if (a.columns[k] >= 0) count_up(offsets + a.columns[k]);
      });
  Compressed transposed(starts, new_array<int>(context, accumulate(context, starts)), a.rows);
  Workspace workspace(context);
  int *const filled = workspace.zeroed_counters(a.cols), *const columns = transposed.held_columns.data();
  for_each(
      "gabbro::sparse::transpose", context, a.rows, GABBRO_LAMBDA(Index i) {
        const Span row = a[i];
        for (Index k = row.first; k < row.end; ++k) {
          const int j = a.columns[k];
          if (j >= 0) columns[offsets[j] + Kokkos::atomic_fetch_add(filled + j, 1)] = static_cast<int>(i);
        }
      });
  sort_rows(context, transposed);
  return transposed;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
