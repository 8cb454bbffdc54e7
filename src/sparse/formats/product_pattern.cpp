// The pattern of a sparse matrix product: each row's columns are counted, then written, and then sorted.
//
// A GPU keeps a hash set for each row (Nagasaka, Nukada and Matsuoka, 2017). All rows start with a small
// table in scratch. Those that outgrow it try again with one four times as large, so that time and memory
// follow the length that a row turns out to have, and not a bound on it. A thread of the host can afford a
// mark for every column (Gustavson, 1978), which is faster there.
#include <sparse/formats/compressed.hpp>
#include <sparse/formats/row_groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

constexpr Index max_scratch_capacity = Index{Tuning::summing_lanes} * Tuning::columns_per_lane;

/// The rows that try tables of one capacity, a power of two.
struct Round {
  const int* rows;  ///< or null for all
  Index count, capacity;

  /// A group has no more lanes than a quarter of the capacity, so those that pass this together find room.
  GABBRO_KERNEL Index max_length() const { return capacity / 4 * 3; }
};

/// A set of columns that the lanes of a group add to at once.
struct ColumnSet {
  static constexpr int vacant = -1;

  int *table, *length;
  unsigned mask;

  /// Returns how many columns came before j, or -1 if it was there already.
  GABBRO_KERNEL int insert(int j) const {
    const unsigned spread = static_cast<unsigned>(j) * 0x9e3779b1U;
    for (unsigned slot = (spread ^ spread >> 15) & mask;; slot = (slot + 1) & mask) {
      int found = *static_cast<const volatile int*>(table + slot);
      if (found == vacant) found = Kokkos::atomic_compare_exchange(table + slot, int{vacant}, j);
      if (found == vacant) return Kokkos::atomic_fetch_add(length, 1);
      if (found == j) return -1;
    }
  }
};

/// Counts the columns of each row, or given `columns` writes them in any order.
struct CollectColumns {
  struct Scratch {
    int tables[Plain::threads * Tuning::columns_per_lane], lengths[Plain::threads];
  };

  Rows a, b;
  Index* offsets;  ///< the lengths, until they are accumulated
  int* columns = nullptr;
  int *outgrown = nullptr, *outgrown_count = nullptr;
  Round round{};
  int* tables = nullptr;  ///< if they do not fit the scratch

  GABBRO_KERNEL void operator()(const Lane& lane, Scratch& scratch) const {
    const Index i = round.rows != nullptr && lane.has_item ? round.rows[lane.item] : lane.item;
    const bool works =
        lane.has_item && (columns == nullptr || offsets[i + 1] - offsets[i] <= round.max_length());
    const ColumnSet set{tables != nullptr ? tables + (works ? lane.item * round.capacity : 0)
                                          : &scratch.tables[Index{lane.leader} * Tuning::columns_per_lane],
                        &scratch.lengths[lane.leader], static_cast<unsigned>(round.capacity - 1)};
    for (Index e = lane.rank; works && e < round.capacity; e += lane.count)
      set.table[(e + lane.leader) & set.mask] = ColumnSet::vacant;  // Each group starts on its own banks.
    if (lane.rank == 0) *set.length = 0;
    backend::lane_barrier();
    if (works) collect(lane, i, set);
    backend::lane_barrier();
    if (!works || columns != nullptr || lane.rank != 0) return;
    offsets[i] = *set.length;
    if (*set.length > round.max_length())
      outgrown[Kokkos::atomic_fetch_add(outgrown_count, 1)] = static_cast<int>(i);
  }

  GABBRO_KERNEL void collect(const Lane& lane, Index i, const ColumnSet& set) const {
    int* const result = columns != nullptr ? columns + offsets[i] : nullptr;
    const Span row = a[i];
    for (Index k = row.first + lane.rank; k < row.end; k += lane.count) {
      const Span other = a.columns[k] >= 0 ? b[a.columns[k]] : Span();
      for (Index l = other.first; l < other.end; ++l) {
        const int j = b.columns[l], before = set.insert(j);
        if (before >= round.max_length()) return;
        if (before >= 0 && result != nullptr) result[before] = j;
      }
    }
  }
};

void run_round(const Context& context, CollectColumns collect, const Round& round) {
  Workspace workspace(context);
  collect.round = round;
  if (round.capacity > max_scratch_capacity)
    collect.tables = workspace.matrix<int>(round.count * round.capacity, 1).data;
  const auto capacity = static_cast<double>(round.capacity);
  const double for_row = min(collect.a.mean_length(), capacity) / 4;
  for_each_group("gabbro::sparse::product_pattern", context, round.count,
                 lanes_for(max(capacity / Tuning::columns_per_lane, for_row)), collect);
}

/// A row of the product is usually between a row of B and all its terms in length.
Index first_capacity(const Rows& a, const Rows& b) {
  const double expected = b.mean_length() * std::sqrt(a.mean_length());
  Index capacity = 16;
  while (capacity < max_scratch_capacity && static_cast<double>(capacity) < 2 * expected) capacity *= 2;
  return capacity;
}

Compressed by_hashing(const Context& context, const Rows& a, const Rows& b) {
  Workspace workspace(context);
  const auto offsets = new_array<Index>(context, a.rows + 1);
  CollectColumns collect{a, b, offsets.data()};
  std::vector<Round> rounds;
  for (Round round{nullptr, a.rows, first_capacity(a, b)}; round.count > 0;) {
    collect.outgrown = workspace.matrix<int>(round.count, 1).data;
    collect.outgrown_count = workspace.zeroed_counters(1);
    run_round(context, collect, round);
    rounds.push_back(round);
    round = {collect.outgrown, downloaded(context, collect.outgrown_count, 1)[0],
             min(4 * round.capacity, Index{1} << 32)};
  }

  Compressed product(offsets, new_array<int>(context, accumulate(context, offsets)), b.cols);
  if (product.size == 0) return product;
  collect.columns = product.held_columns.data();
  for (const Round& round : rounds) run_round(context, collect, round);
  return product;
}

/// The same as CollectColumns, for a team of one thread that takes a run of rows. While it counts, it keeps
/// as many rows as it has room for, so that it need only copy them later.
struct MarkColumns {
  Rows a, b;
  Matrix<int> marks;  ///< for each team, the last row that had each column
  Matrix<int> kept;   ///< with b.cols + 1 places beyond the room, for the row at hand
  Index room;
  Index* offsets;
  int* columns = nullptr;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index team = member.league_rank();
    int *const own = marks.address(0, team), *const rows = kept.address(0, team);
    for (Index j = 0; j < marks.rows; ++j) own[j] = -1;
    Index place = 0;
    for (Index i = a.rows * team / marks.cols; i < a.rows * (team + 1) / marks.cols; ++i) {
      int* const row = rows + min(place, room);
      const Index known = columns != nullptr ? offsets[i + 1] - offsets[i] : 0;
      const Index length = columns != nullptr && place + known <= room ? known : collect(i, own, row);
      if (columns == nullptr) offsets[i] = length;
      for (Index e = 0; e < known; ++e) columns[offsets[i] + e] = row[e];
      place += length;
    }
  }

  /// Each column is written, and stays if it is new: a branch could not be predicted.
  GABBRO_KERNEL Index collect(Index i, int* own, int* columns_of_row) const {
    const Rows left = a, right = b;
    const Span row = left[i];
    Index length = 0;
    for (Index k = row.first; k < row.end; ++k) {
      const Span other = left.columns[k] >= 0 ? right[left.columns[k]] : Span();
      for (Index l = other.first; l < other.end; ++l) {
        const int j = columns_of_row[length] = right.columns[l];
        length += own[j] != i ? 1 : 0, own[j] = static_cast<int>(i);
      }
    }
    return length;
  }
};

Compressed by_marks(const Context& context, const Rows& a, const Rows& b, Index teams) {
  Workspace workspace(context);
  const auto offsets = new_array<Index>(context, a.rows + 1);
  const Index room = 2 * (a.size + b.size) / teams;
  MarkColumns mark{a,
                   b,
                   workspace.matrix<int>(b.cols, teams),
                   workspace.matrix<int>(room + b.cols + 1, teams),
                   room,
                   offsets.data()};
  launch<Plain, void>("gabbro::sparse::product_pattern", context, teams, mark);
  Compressed product(offsets, new_array<int>(context, accumulate(context, offsets)), b.cols);
  mark.columns = product.held_columns.data();
  if (product.size > 0) launch<Plain, void>("gabbro::sparse::product_pattern", context, teams, mark);
  return product;
}

}  // namespace

Compressed product_pattern(const Context& context, const Rows& a, const Rows& b) {
  // The marks may take no more memory than a few copies of the operands.
  const auto teams = min<Index>(context.exec.concurrency(), 4 * (a.size + b.size) / max<Index>(b.cols, 1));
  Compressed product =
      !backend::is_gpu && teams > 0 ? by_marks(context, a, b, teams) : by_hashing(context, a, b);
  sort_rows(context, product);
  return product;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
