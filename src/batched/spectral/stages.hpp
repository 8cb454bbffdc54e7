// The course of a batch of eigenproblems or SVDs: scale, reduce, form the reflectors' product, iterate and
// sort.
//
// A group of lanes takes a small matrix through all of that in scratch. A larger one lies in the workspace,
// where a team reduces it, GEMMs form the product, and another team iterates.
//
// A Problems has `layout`, `infos` and `is_svd`, and its operator[] gives one problem. That has the extents
// m >= n and the vectors wanted, and the steps `load`, `scale` and `write`.
#pragma once

#include <batched/dispatch.hpp>
#include <batched/spectral/householder.hpp>
#include <batched/spectral/rotations.hpp>
#include <kernels/magnitude.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Calls f(i, j) on each element, with neighbouring threads on neighbours in the memory of `like`.
template <class Threads, class T, class F>
GABBRO_KERNEL void for_each_like(const Threads& threads, const Matrix<T>& like, int m, int n, const F& f) {
  const bool by_columns = like.by_columns();
  for_each_in(threads, 0, by_columns ? m : n, 0, by_columns ? n : m, 32,
              [&](int x, int y) { f(by_columns ? x : y, by_columns ? y : x); });
}

template <class Threads, class T>
GABBRO_KERNEL void copy_element(const Threads& /*threads*/, T* to, const T* from) {
  if constexpr (is_whole_team<Threads>) {
    *to = *from;
  } else {
    backend::copy_async<1>(to, from, true);
  }
}

/// The steps that a group or a team takes with problem b.
template <class Problems, class Threads>
class Course {
  using T = typename Problems::Scalar;
  using R = Real<T>;

 public:
  using Iteration = QrIteration<R, Problems::is_svd, is_whole_team<Threads>>;

  GABBRO_KERNEL Course(const Problems& all, Index b, const Threads& threads, const Storage<T>& own)
      : all_(all), b_(b), problem_(all[b]), threads_(threads), own_(own) {}

  GABBRO_KERNEL void reduce() {
    set_magnitude(threads_.maximum(problem_.load(threads_, own_)));
    problem_.scale(threads_, own_, Scale<R>::for_largest(magnitude_), m_, n_);
    threads_.barrier();
    if constexpr (Problems::is_svd) {
      bidiagonalize(threads_, own_, m_, n_);
    } else {
      tridiagonalize(threads_, own_, n_);
    }
  }

  GABBRO_KERNEL void form_vectors() const {
    form_in_place(threads_, own_.left, m_, n_, left_cols());
    if constexpr (Problems::is_svd) form_in_place(threads_, own_.right, n_, n_, right_cols());
  }

  /// Leaves the reflectors as plain matrices, and the identity as the vectors, for GEMMs on the whole batch.
  GABBRO_KERNEL void hand_over() const {
    const auto prepare = [&](const Factor<T>& factor, int m) {
      const auto &v = factor.reflectors, &q = factor.vectors;
      if (q.cols == 0) return;
      threads_.each(n_, all_.layout.n, [&](int k) { factor.tau[k] = 0; });
      threads_.barrier();
      for_each_in(threads_, 0, static_cast<int>(v.rows), 0, all_.layout.n, 32, [&](int i, int k) {
        if (i < k || i >= m || factor.tau[k] == T(0)) v(i, k) = 0;
      });
      for_each_in(threads_, 0, static_cast<int>(q.col_stride), 0, static_cast<int>(q.cols), 32,
                  [&](int i, int j) { q(i, j) = i == j ? 1 : 0; });
    };
    prepare(own_.left, m_), prepare(own_.right, n_);
    threads_.once([&] { *own_.magnitude = static_cast<R>(magnitude_); });
  }
  GABBRO_KERNEL void take_over() { set_magnitude(static_cast<unsigned>(*own_.magnitude)); }

  GABBRO_KERNEL int order() const { return n_; }

  /// On d and e, which may be copies.
  GABBRO_KERNEL Iterate<Iteration, R> start_iterating(R* d, R* e) const {
    const Iteration iteration(d, e, n_);
    threads_.barrier();
    return {iteration, Rotated<R>::of(own_.left, left_cols() > 0 ? m_ : 0),
            Rotated<R>::of(own_.right, right_cols() > 0 ? n_ : 0)};
  }
  GABBRO_KERNEL const Storage<T>& storage() const { return own_; }

  GABBRO_KERNEL void finish(const Iteration& iteration, const R* d, R* e) const {
    const int info = is_finite() ? max(iteration.last, 0) : 1;

    // e becomes each value's place in their order.
    const auto key = [&](int j) { return Problems::is_svd ? -std::fabs(d[j]) : d[j]; };
    threads_.each(0, problem_.n, [&](int j) {
      if (info != 0) return void(problem_.values(j, 0) = not_a_number<R>());
      const R own = key(j);
      int place = 0;
      GABBRO_UNROLL_BY_4
      for (int i = 0; i < n_; ++i) {
        const R other = key(i);
        place += ((other < own) | ((other == own) & (i < j))) ? 1 : 0;
      }
      problem_.values(place, 0) = Scale<R>::for_largest(magnitude_).undo(Problems::is_svd ? -own : own);
      e[j] = static_cast<R>(place);
    });
    threads_.barrier();
    if (info == 0)
      problem_.write(threads_, own_, d, [&](int j) { return j < n_ ? static_cast<int>(e[j]) : j; });
    if (problem_.exists) threads_.once([&] { all_.infos(b_, 0) = info; });
  }

 private:
  GABBRO_KERNEL bool is_finite() const { return magnitude_ < Scale<R>::magnitude(not_a_number<R>()); }
  GABBRO_KERNEL int left_cols() const { return is_finite() ? problem_.left_cols : 0; }
  GABBRO_KERNEL int right_cols() const { return is_finite() ? problem_.right_cols : 0; }

  /// A matrix that is not finite goes on as an empty one.
  GABBRO_KERNEL void set_magnitude(unsigned magnitude) {
    magnitude_ = magnitude, m_ = is_finite() ? problem_.m : 0, n_ = is_finite() ? problem_.n : 0;
  }

  const Problems& all_;
  Index b_;
  const typename Problems::Problem problem_;
  const Threads& threads_;
  const Storage<T> own_;
  unsigned magnitude_ = 0;
  int m_ = 0, n_ = 0;
};

template <class Problems>
struct SolveInScratch {
  using T = typename Problems::Scalar;
  using Own = Course<Problems, LaneGroup>;
  static constexpr int together = SmallTuning::problems_per_group;
  Problems all;
  Grouping<T> grouping;

  GABBRO_KERNEL void operator()(const Member& member) const {
    solve(member, std::make_integer_sequence<int, together>());
  }

 private:
  template <int... Each>
  GABBRO_KERNEL void solve(const Member& member, std::integer_sequence<int, Each...> /*problems*/) const {
    const LaneGroup group(member, grouping.lanes);
    StorageLayout layout = all.layout;
    layout.is_staged = false, layout.is_svd = Problems::is_svd;  // which the compiler then knows
    T* const memory = grouping.memory_of(member, group);
    const Index first = grouping.problem_of(member, group) * together;
    Own courses[] = {
        Own(all, first + Each, group, layout.at(memory + Each * (grouping.stride / together)))...};
    Iterate<typename Own::Iteration, Real<T>> iterates[together];
    GABBRO_UNROLL_ON_GPU
    for (int k = 0; k < together; ++k) {
      courses[k].reduce(), courses[k].form_vectors();
      iterates[k] = courses[k].start_iterating(courses[k].storage().d, courses[k].storage().e);
    }
    iterate(group, iterates);
    GABBRO_UNROLL_ON_GPU
    for (int k = 0; k < together; ++k)
      courses[k].finish(iterates[k].iteration, courses[k].storage().d, courses[k].storage().e);
  }
};

/// Some problems of a batch, from `first` on, and their storage in the workspace.
template <class Problems>
struct Staged {
  using T = typename Problems::Scalar;
  Problems all;
  Index first, count;
  T* memory;
  Index stride;

  KOKKOS_FUNCTION Storage<T> storage(Index e) const { return all.layout.at(memory + e * stride); }
};

template <class Problems>
struct ReduceInMemory : Staged<Problems> {
  static constexpr int threads = SmallTuning::reducing_threads(Problems::is_svd),
                       resident = sizeof(typename Problems::Scalar) > 8 ? 2
                                  : Problems::is_svd                    ? 4
                                                                        : 5;
  using Threads = WholeTeam<threads>;
  using Scratch = typename Threads::Scratch;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Threads team(member, scratch_of<Scratch>(member));
    Course<Problems, Threads> course(this->all, this->first + member.league_rank(), team,
                                     this->storage(member.league_rank()));
    course.reduce();
    course.hand_over();
  }
};

/// The largest order whose d and e go to scratch.
inline constexpr int largest_held_order = 2048;

template <class Problems, bool HoldsDiagonals>
struct IterateInMemory : Staged<Problems> {
  using R = Real<typename Problems::Scalar>;
  static constexpr int threads = SmallTuning::iterating_threads, resident = SmallTuning::iterating_residents;
  using Threads = WholeTeam<threads>;
  struct Scratch {
    typename Threads::Scratch team;
    FusedSweeps<R> sweeps;
    R diagonals[2 * largest_held_order + 2];
  };

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const Threads team(member, scratch.team);
    const auto own = this->storage(member.league_rank());
    Course<Problems, Threads> course(this->all, this->first + member.league_rank(), team, own);
    course.take_over();
    const int n = course.order();
    R *const d = HoldsDiagonals ? scratch.diagonals : own.d, *const e = HoldsDiagonals ? d + n + 1 : own.e;
    team.each(0, n, [&](int i) { d[i] = own.d[i], e[i] = own.e[i]; });
    team.barrier();
    decltype(course.start_iterating(d, e)) one[] = {course.start_iterating(d, e)};
    if constexpr (is_whole_team<Threads>) {
      scratch.sweeps.iterate(team, one[0].iteration, one[0].left, one[0].right);
    } else {
      iterate(team, one);
    }
    course.finish(one[0].iteration, d, e);
  }

  void launch_on(const Context& context) const {
    const std::size_t unused =
        2 * sizeof(R) * (largest_held_order - (HoldsDiagonals ? this->all.layout.n : 0));
    launch<IterateInMemory, Scratch, Kokkos::Dynamic>("gabbro::batched::iterate", context, this->count, *this,
                                                      {0, unused});
  }
};

/// Multiplies the vectors of each matrix, which are the identity, by its reflectors. `factor` is the first
/// matrix's, and the others follow at `stride`.
template <class T>
void form_by_blocks(const Context& context, const Factor<T>& factor, Index reflectors, Index count,
                    Index stride);
template <class T>
Index form_by_blocks_workspace(Index cols, Index count);

/// How many of a batch go through the workspace at a time, in parts of equal size.
inline Index part_of(const Context& context, Index count, Index bytes_each) {
  const Index most = SmallTuning::staged_at_once(context.exec, max<Index>(bytes_each, 1));
  const auto parts = max<Index>((count + most - 1) / most, 1);
  return (count + parts - 1) / parts;
}

/// How a batch is solved.
template <class T>
struct SpectralPlan {
  StorageLayout layout;
  Grouping<T> grouping{SmallTuning::problems_per_group * round_up(layout.elements<T>(), cell_rows<T>)};
  Index stride = 0, part = 0;

  SpectralPlan(const Context& context, const StorageLayout& given, Index count) : layout(given) {
    if (grouping.fits()) return;
    layout.is_staged = true, stride = layout.elements<T>();
    part = part_of(context, count, stride * static_cast<Index>(sizeof(T)));
  }

  Index storage_bytes() const {
    return WorkspaceStack::footprint(part * stride * static_cast<Index>(sizeof(T)));
  }
  Index workspace() const {
    return part == 0 ? 0
                     : storage_bytes() +
                           form_by_blocks_workspace<T>(max(layout.left_cols, layout.right_cols), part);
  }
};

template <class Problems>
void solve_problems(const Context& context, Problems all) {
  using T = typename Problems::Scalar;
  const Index count = all.infos.rows;
  const SpectralPlan<T> plan(context, all.layout, count);
  all.layout = plan.layout;
  if (!plan.layout.is_staged)
    return plan.grouping.launch_for("gabbro::batched::spectral", context,
                                    ceil_div(count, SmallTuning::problems_per_group),
                                    SolveInScratch<Problems>{all, plan.grouping});

  context.reserve(plan.workspace());
  Workspace workspace(context);
  auto* const memory = static_cast<T*>(workspace.take(plan.storage_bytes()));
  for (Index first = 0; first < count; first += plan.part) {
    const Staged<Problems> some{all, first, min(plan.part, count - first), memory, plan.stride};
    using Reduce = ReduceInMemory<Problems>;
    const int idle = max(Reduce::threads - round_up(all.layout.m, 64), 0);
    launch<Reduce, typename Reduce::Scratch, Kokkos::Dynamic>("gabbro::batched::reduce", context, some.count,
                                                              Reduce{some}, {idle});
    form_by_blocks(context, some.storage(0).left, all.layout.n, some.count, plan.stride);
    form_by_blocks(context, some.storage(0).right, all.layout.n, some.count, plan.stride);
    all.layout.n <= largest_held_order ? IterateInMemory<Problems, backend::is_gpu>{some}.launch_on(context)
                                       : IterateInMemory<Problems, false>{some}.launch_on(context);
  }
}

/// Whether the host can address each matrix of these batches, and so pass it to a dense routine.
template <class... Batches>
bool are_plain(const Batches&... batches) {
  return ((batches.pointers == nullptr && !batches.varies && !batches.infos.exist()) && ...);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
