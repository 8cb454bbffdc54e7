#include <gabbro/detail/require.hpp>
#include <sparse/formats/structure.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct Accumulate {
  Index* counts;
  Index last;

  KOKKOS_FUNCTION void operator()(Index i, Index& sum, bool is_final) const {
    const Index count = i < last ? counts[i] : 0;
    if (is_final) counts[i] = sum;
    sum += count;
  }
};

/// The row of each place, or -1 where that is padding. Coordinates have theirs already.
Array<Index> rows_of_places(const Context& context, const Pattern& a) {
  if (a.format == Format::Coo) return {};
  auto array = new_array<Index>(context, a.size);
  Index* const rows = array.data();
  set_all<Index>(context, rows, a.size, -1);
  for_each(
      "gabbro::sparse::rows", context, a.rows,
      GABBRO_LAMBDA(Index i) { a.for_row(i, [&](Index k, Index /*j*/) { rows[k] = i; }); });
  return array;
}

}  // namespace

void check_pattern(const char* routine, const char* name, const Context& context, const Pattern& a,
                   sparse::Negative negative) {
  const bool skips = negative == sparse::Negative::Skip;
  const FirstFault fault(context);
  const auto faults = fault.notes();
  const bool is_coo = a.format == Format::Coo;
  for_each(
      "gabbro::sparse::check", context, is_coo ? a.size : a.rows, GABBRO_LAMBDA(Index i) {
        const bool is_sound = is_coo ? a.offsets[i] < a.rows && a.columns[i] < a.cols &&
                                           (skips || min(a.offsets[i], a.columns[i]) >= 0)
                                     : has_sound_row(a, i);
        if (!is_sound) faults.add(i);
      });
  const auto first = fault.row(context);
  require(!first, routine, name, " is ", a.rows, " x ", a.cols, " with ", a.size, " entries, but its ",
          is_coo ? "entry " : "row ", first.value_or(0),
          " (counted from 0) has an index or offset outside that");
}

Index accumulate(const Context& context, const Array<Index>& counts) {
  const Index last = static_cast<Index>(counts.size()) - 1;
  const Accumulate step{counts.data(), last};
  if (backend::must_run_inline()) {
    for (Index i = 0, sum = 0; i <= last; ++i) step(i, sum, true);
  } else {
    Kokkos::parallel_scan("gabbro::sparse::accumulate",
                          Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(context.exec, 0, last + 1),
                          step);
  }
  return downloaded(context, counts.data() + last, 1)[0];
}

Sorted sort_entries(const Context& context, const Pattern& a, bool transposes) {
  const Index count = transposes ? a.cols : a.rows;
  Sorted sorted{zeros<Index>(context, count + 1),
                new_array<Index>(context, a.size),
                zeros<Index>(context, count),
                {},
                rows_of_places(context, a)};
  const Indices stored_rows = a.format == Format::Coo ? a.offsets : Indices::at(sorted.rows.data());
  const Indices rows = transposes ? a.columns : stored_rows, columns = transposes ? stored_rows : a.columns;
  Index *const starts = sorted.starts.data(), *const places = sorted.places.data();
  Index* const lengths = sorted.lengths.data();

  for_each(
      "gabbro::sparse::count", context, a.size, GABBRO_LAMBDA(Index k) {
        if (stored_rows[k] >= 0 && a.columns[k] >= 0) count_up(starts + rows[k]);
      });
  accumulate(context, sorted.starts);
  for_each(
      "gabbro::sparse::deal", context, a.size, GABBRO_LAMBDA(Index k) {
        if (stored_rows[k] >= 0 && a.columns[k] >= 0)
          places[starts[rows[k]] + count_up(lengths + rows[k])] = k;
      });
  for_each(
      "gabbro::sparse::sort", context, count, GABBRO_LAMBDA(Index i) {
        Index* const own = places + starts[i];
        const Index length = lengths[i];
        shell_sort(own, length, [&](Index k, Index l) {
          return columns[k] != columns[l] ? columns[k] < columns[l] : k < l;
        });
        for (Index e = 1; e < length; ++e) lengths[i] -= columns[own[e]] == columns[own[e - 1]] ? 1 : 0;
      });
  context.exec.fence();
  sorted.columns = columns;
  if (!transposes) sorted.rows = {};
  return sorted;
}

Layout lay_out(const Context& context, const Array<Index>& row_lengths, Format format, Index slice_height) {
  const auto rows = static_cast<Index>(row_lengths.size());
  const Index height = format == Format::Ell         ? max<Index>(rows, 1)
                       : format == Format::SlicedEll ? slice_height
                                                     : 1;
  const auto array = zeros<Index>(context, (rows + height - 1) / height + 1);
  const Index* const lengths = row_lengths.data();
  Index* const sizes = array.data();
  for_each(
      "gabbro::sparse::widths", context, rows,
      GABBRO_LAMBDA(Index i) { Kokkos::atomic_fetch_max(sizes + i / height, lengths[i] * height); });
  return {array, height, accumulate(context, array)};
}

void copy_offsets(const Context& context, const Layout& layout, const Pattern& a) {
  if (a.format == Format::Coo || a.format == Format::Ell) return;
  const Index* const offsets = layout.offsets.data();
  for_each(
      "gabbro::sparse::offsets", context, static_cast<Index>(layout.offsets.size()),
      GABBRO_LAMBDA(Index slice) { a.offsets.set(slice, offsets[slice]); });
}

}  // namespace gabbro::detail::GABBRO_BACKEND
