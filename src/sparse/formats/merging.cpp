#include <gabbro/detail/require.hpp>
#include <kernels/sums.hpp>
#include <sparse/formats/merging.hpp>
#include <sparse/formats/walks.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Adds a hash of each index and its place. The order of an integer sum does not matter.
struct HashIndices {
  EntryWalk walk;
  Indices indices;
  std::uint64_t salt;
  std::uint64_t* total;

  GABBRO_KERNEL void operator()(const Member& member) const {
    std::uint64_t sum = 0;
    walk(member, member.league_rank(), 0,
         [&](int /*c*/, Index k) { sum += hashed(salt * (2 * k + 1) + indices[k]); });
    sum = sum_among<Tuning::summing_lanes>(sum, member.team_rank() % 32);
    if (member.team_rank() % 32 == 0) Kokkos::atomic_fetch_add(total, sum);
  }
};

/// It follows no index, and so is safe on any pattern.
std::uint64_t fingerprint_of(const Context& context, const Pattern& a) {
  return result_of<std::uint64_t>(context, [&](std::uint64_t* total) {
    set_all(context, total, 1, std::uint64_t{0});
    const auto add = [&](const Indices& indices, Index count, std::uint64_t salt) {
      const EntryWalk walk{Split::of(count)};
      launch<Split, void>("gabbro::sparse::fingerprint", context, walk.split.teams(),
                          HashIndices{walk, indices, salt, total});
    };
    add(a.offsets, a.offset_count(), 0xd1342543de82ef95), add(a.columns, a.size, 0x2545f4914f6cdd1d);
  });
}

/// A copy of the pattern, if it is compressed rows in order of column, without repeats or unused places.
std::optional<Compressed> copy_if_merged(const Context& context, const Pattern& a) {
  if (a.format != Format::Csr || a.rows == 0) return {};
  const FirstFault fault(context);
  const auto faults = fault.notes();
  for_each(
      "gabbro::sparse::check", context, a.rows, GABBRO_LAMBDA(Index i) {
        const Pattern::Row row = a.row(i);
        bool rises = (i > 0 || row.first == 0) && (i + 1 < a.rows || row.end == a.size);
        for (Index k = row.first + 1; k < row.end; ++k) rises &= a.columns[k - 1] < a.columns[k];
        if (!rises) faults.add(i);
      });
  if (fault.row(context)) return {};
  Compressed copy(new_array<Index>(context, a.rows + 1), new_array<int>(context, a.size), a.cols);
  Index* const offsets = copy.held_offsets.data();
  int* const columns = copy.held_columns.data();
  for_each(
      "gabbro::sparse::copy", context, max(a.rows + 1, a.size), GABBRO_LAMBDA(Index k) {
        if (k <= a.rows) offsets[k] = a.offsets[k];
        if (k < a.size) columns[k] = static_cast<int>(a.columns[k]);
      });
  return copy;
}

/// Also sets where the sorted entries of each merged one start.
Compressed merge_sorted(const Context& context, const Sorted& sorted, Index cols, Array<Index>& starts) {
  const Index rows = size_of(sorted.lengths);
  const Layout layout = lay_out(context, sorted.lengths, Format::Csr, 1);
  Compressed merged(layout.offsets, new_array<int>(context, layout.size), cols);
  starts = zeros<Index>(context, layout.size + 1);
  const Index *const offsets = merged.offsets, *const bounds = sorted.starts.data();
  const Index* const places = sorted.places.data();
  const Indices stored = sorted.columns;
  int* const columns = merged.held_columns.data();
  Index* const firsts = starts.data();
  for_each(
      "gabbro::sparse::merge", context, rows, GABBRO_LAMBDA(Index i) {
        Index k = offsets[i];
        for (Index e = bounds[i]; e < bounds[i + 1]; ++e) {
          const auto j = static_cast<int>(stored[places[e]]);
          if (e == bounds[i] || j != columns[k - 1]) columns[k] = j, firsts[k++] = e;
        }
        if (i + 1 == rows) firsts[k] = bounds[rows];
      });
  context.exec.fence();
  return merged;
}

}  // namespace

Merging::Merging(const char* routine, const char* name, const Context& context, const Pattern& a, Op op,
                 sparse::Negative negative)
    : shape_{a.format, a.rows, a.cols, a.size, a.height}, op_(op) {
  check_fits(routine, "rows or columns", max(a.rows, a.cols), sizeof(int));
  check_pattern(routine, name, context, a, negative);
  fingerprint_ = fingerprint_of(context, a);
  if (const auto copy = op == Op::NoTrans ? copy_if_merged(context, a) : std::nullopt) {
    pattern = *copy;
    return;
  }
  const Sorted sorted = sort_entries(context, a, op != Op::NoTrans);
  pattern = merge_sorted(context, sorted, op == Op::NoTrans ? a.cols : a.rows, starts_);
  places_ = sorted.places;
}

void Merging::check_same(const char* routine, const Context& context, const Pattern& a) const {
  require(a.rows == shape_.rows && a.cols == shape_.cols && a.size == shape_.size, routine, "A is ", a.rows,
          " x ", a.cols, " with ", a.size, " entries, but the first A was ", shape_.rows, " x ", shape_.cols,
          " with ", shape_.size);
  require(
      a.format == shape_.format && a.height == shape_.height && fingerprint_of(context, a) == fingerprint_,
      routine, "A must have the format and the indices of the first A, in the same order");
}

}  // namespace gabbro::detail::GABBRO_BACKEND
