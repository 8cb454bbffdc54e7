// A GPU solves in one launch, without a barrier between levels (Liu, Li, Hogg, Duff and Vinter, 2016): a row
// loads its entries, and then polls for the unknowns that it needs. The rows are sorted by level, and teams
// draw them in that order, so whatever a team waits for belongs to one that is already running. A team's rows
// are of one level, so no thread waits for another of its own wavefront. The host takes the rows in order, on
// one thread.
#include <cstring>
#include <sparse/formats/row_groups.hpp>
#include <sparse/preconditioners/substitution.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// An unknown that is its own flag, so that it passes between teams in one trip through memory. Until it has
/// come, its words have all their bits set, which is a NaN. Any NaN is published as another one.
template <class T>
struct Unknown {
  static constexpr int size = ceil_div(static_cast<int>(sizeof(T)), 8);
  static constexpr std::uint64_t pending = ~std::uint64_t{0};

  std::uint64_t words[size];

  GABBRO_KERNEL void publish(const T& value) {
    std::uint64_t parts[size] = {};
    memcpy(parts, &value, sizeof(T));
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e) backend::store_relaxed(words + e, min(parts[e], pending - 1));
  }

  GABBRO_KERNEL Unknown peek() const {
    Unknown seen;
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e) seen.words[e] = backend::load_relaxed(words + e);
    return seen;
  }

  GABBRO_KERNEL bool is_pending() const { return words[0] == pending || words[size - 1] == pending; }
  GABBRO_KERNEL T value() const {
    T result;
    memcpy(static_cast<void*>(&result), words, sizeof(T));
    return result;
  }
};

template <class T>
struct Substitute {
  static constexpr int threads = Plain::threads, resident = 4;
  static constexpr int depth = 4;  ///< the unknowns that a lane waits for at once
  struct Scratch {
    Index tasks[2];
  };

  Rows rows;
  const int* order;
  const T *values, *diagonal, *x;
  T* y;
  const int* tasks;
  Index task_count;
  int lanes;
  Unknown<T>* unknowns = nullptr;
  Index* drawn = nullptr;  ///< the last task that was. It starts with all bits set too, which is -1.

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    for (int turn = 0;; turn ^= 1) {
      if (member.team_rank() == 0) scratch.tasks[turn] = count_up(drawn) + 1;
      backend::barrier(member);
      const Index task = scratch.tasks[turn];
      if (task >= task_count) return;
      const Index position = Index{tasks[task]} + member.team_rank() / lanes;
      solve_row(Lane::of(member, lanes, position, position < tasks[task + 1]));
    }
  }

  GABBRO_KERNEL void solve_row(const Lane& lane) const {
    const bool leads = lane.has_item && lane.rank == 0;
    const Span row = lane.has_item ? rows[lane.item] : Span();
    const int i = leads ? order[lane.item] : 0;
    const auto divide = Divisor<T>::of(leads && diagonal != nullptr ? diagonal[lane.item] : T(1));
    T rest = leads ? x[i] : T(0);
    for (Index k = row.first + lane.rank; k < row.end; k += Index{depth} * lane.count)
      subtract_some(rest, k, row.end, lane.count);
    rest = lane.sum(rest);
    if (!leads) return;
    if (diagonal != nullptr) rest = divide(rest);
    unknowns[lane.item].publish(rest), y[i] = rest;
  }

  GABBRO_KERNEL void subtract_some(T& rest, Index first, Index end, Index step) const {
    int columns[depth];
    T entries[depth];
    Unknown<T> seen[depth] = {};
    GABBRO_UNROLL
    for (int e = 0; e < depth; ++e) {
      const bool is_inside = first + e * step < end;
      columns[e] = is_inside ? rows.columns[first + e * step] : 0;
      entries[e] = is_inside ? values[first + e * step] : T(0);
      if (is_inside) seen[e].words[0] = Unknown<T>::pending;
    }
    for (bool waits = true; waits;) {  // All the loads of a turn are under way before any is looked at.
      GABBRO_UNROLL
      for (int e = 0; e < depth; ++e) {
        if (seen[e].is_pending()) seen[e] = unknowns[columns[e]].peek();
      }
      waits = false;
      GABBRO_UNROLL
      for (const Unknown<T>& unknown : seen) waits |= unknown.is_pending();
    }
    GABBRO_UNROLL
    for (int e = 0; e < depth; ++e) multiply_subtract(rest, entries[e], seen[e].value());
  }

  void in_order() const {
    for (Index p = 0; p < rows.rows; ++p) {
      T rest = x[order[p]];
      for (Index k = rows.offsets[p]; k < rows.offsets[p + 1]; ++k) rest -= values[k] * y[rows.columns[k]];
      y[order[p]] = diagonal != nullptr ? Divisor<T>::of(diagonal[p])(rest) : rest;
    }
  }
};

template <class T>
struct LoadRow {
  Rows rows;
  const int* order;
  const Index *sources, *pivots;
  const T* from;
  T *values, *diagonal;
  FirstFault::Notes faults;

  GABBRO_KERNEL void operator()(Index p) const {
    const Span row = rows[p];
    for (Index e = 0; e < row.length(); ++e) values[row.first + e] = from[sources[p] + e];
    if (diagonal == nullptr) return;
    diagonal[p] = pivots[p] >= 0 ? from[pivots[p]] : T(0);
    if (diagonal[p] == T(0) || !is_finite(diagonal[p])) faults.add(order[p]);
  }
};

}  // namespace

template <class T>
Substitution<T>::Substitution(const Context& context, const Graph& a, Uplo uplo, Diag diag) {
  const OrderedTriangle triangle = ordered_triangle(a, uplo, backend::is_gpu);
  rows_ = uploaded(context, triangle.rows), order_ = uploaded(context, triangle.order);
  sources_ = uploaded(context, triangle.sources), values_ = new_array<T>(context, rows_.size);
  if (diag == Diag::NonUnit)
    pivots_ = uploaded(context, triangle.pivots), diagonal_ = new_array<T>(context, rows_.rows);
  if (triangle.levels.size() < 2) return;

  lanes_ = lanes_for(rows_.mean_length() / Substitute<T>::depth);
  const auto levels = static_cast<Index>(triangle.levels.size()) - 1;
  std::vector<int> tasks;
  for (Index level = 0; level < levels; ++level) {
    for (Index p = triangle.levels[level]; p < triangle.levels[level + 1]; p += Plain::threads / lanes_)
      tasks.push_back(static_cast<int>(p));
  }
  const auto count = static_cast<Index>(tasks.size());
  teams_ = min(min(count, Tuning::levels_in_flight * count / levels),
               Index{context.exec.concurrency() / Plain::threads});
  tasks.push_back(a.rows());
  tasks_ = uploaded(context, tasks);
}

template <class T>
std::optional<Index> Substitution<T>::load(const Context& context, const T* values) {
  const FirstFault fault(context);
  for_each("gabbro::sparse::triangle", context, rows_.rows,
           LoadRow<T>{rows_.view(), order_.data(), sources_.data(), pivots_.data(), values, values_.data(),
                      diagonal_.data(), fault.notes()});
  return fault.row(context);
}

template <class T>
void Substitution<T>::solve([[maybe_unused]] const Context& context, const T* x, T* y) const {
  Substitute<T> kernel{rows_.view(),  order_.data(),       values_.data(), diagonal_.data(), x, y,
                       tasks_.data(), size_of(tasks_) - 1, lanes_};
  if constexpr (backend::is_gpu) {
    Workspace workspace(context);
    const auto words = workspace.matrix<std::uint64_t>(rows_.rows * Unknown<T>::size + 1, 1);
    set_all(context, words.data, words.rows, Unknown<T>::pending);
    kernel.unknowns = reinterpret_cast<Unknown<T>*>(words.data);
    kernel.drawn = reinterpret_cast<Index*>(words.address(words.rows - 1, 0));
    launch<Substitute<T>, typename Substitute<T>::Scratch>("gabbro::sparse::substitute", context, teams_,
                                                           kernel);
  } else {
    kernel.in_order();
  }
}

template class Substitution<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
