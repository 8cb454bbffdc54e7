// From a band to a tridiagonal matrix by chasing bulges (Lang, 1993), which is the second of two stages.
//
// Sweep s clears column s, and chases the bulge that this makes down the band, a block of `bandwidth` columns
// at a time. A step takes a reflector H, applies it to the block D on the diagonal and the block B under
// that, and makes the next reflector from B's first column.
//
// The teams form a systolic array. Each takes the same few steps of every sweep, and keeps their columns to
// itself. In a sweep it gets a reflector from the team above it and passes one down. The blocks then move on
// by a column, so it passes its first column up and gets a new last one from below.
#include <dense/eig/lanes.hpp>
#include <dense/eig/larfg.hpp>
#include <dense/eig/stages.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct Chase {
  using R = Real<T>;
  static constexpr int b = bandwidth, threads = EigTuning::threads;
  /// The lanes that share a row or a column of a block.
  static constexpr int sharers = ceil_div(threads, 2 * b), share = b / sharers;
  /// A column is stored from its diagonal down. The padding keeps clear of bank conflicts.
  static constexpr int pitch = 2 * b + 5;
  static constexpr int blocks_in_scratch = EigTuning::chase_scratch / sizeof(T) / pitch / (b + 1);

  struct Householder {
    T v[b], tau;
    R beta;
  };
  struct Scratch {
    Householder reflectors[2];
    T y[2 * b], w[b];
    T columns[blocks_in_scratch * (b + 1) * pitch + 1];
  };
  /// What a team is sent. It cannot be sent the next before it has answered, so one of each is enough.
  struct Inbox {
    FlaggedValue<T> reflector[b], column[b + 1];
  };

  /// A team's columns, in a ring.
  struct Ring {
    T* data;
    int count, head;

    GABBRO_KERNEL int place(int j) const { return head + j < count ? head + j : head + j - count; }
    GABBRO_KERNEL T* column(int j) const { return data + place(j) * pitch; }
    GABBRO_KERNEL Ring from(int j) const { return {data, count, place(j)}; }
  };

  Matrix<T> a;
  Tridiagonal<R> t;
  bool keeps_q;
  int blocks;  ///< to a team
  T* memory;   ///< for their columns, unless they fit the scratch
  Inbox* inboxes;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    blocks <= blocks_in_scratch
        ? run(member, scratch, scratch.columns)
        : run(member, scratch, memory + Index{member.league_rank()} * (blocks * b + 1) * pitch);
  }

 private:
  GABBRO_KERNEL void run(const backend::CooperativeMember& member, Scratch& scratch, T* columns) const {
    const int n = static_cast<int>(a.rows), rank = member.team_rank(), team = member.league_rank();
    const int first = team * blocks * b, last = first + blocks * b;
    Ring ring{columns, blocks * b + 1, 0};  // In sweep s, it starts with column s + first.
    for (int e = rank; e < ring.count * pitch; e += threads) {
      const int j = first + e / pitch, distance = e % pitch;
      columns[e] = distance <= b && j + distance < n ? a(j + distance, j) : T(0);
    }
    backend::barrier(member);

    for (int s = 0; s + 1 + first < n; ++s, ring = ring.from(1)) {
      const unsigned epoch = s + 1;
      Householder *h = scratch.reflectors, *next = h + 1;
      if (team > 0) {
        for_each_index<threads>(rank, 0, b, [&](int i) {
          const T got = inboxes[team].reflector[i].await(epoch);
          h->v[i] = i == 0 ? T(1) : got;
          if (i == 0) h->tau = got;
        });
      } else if (rank < group_size) {
        const R beta =
            make_reflector(rank, s, s + 1, *h, nullptr, [&](int i) { return ring.column(0)[1 + i]; });
        if (rank == 0) t.d(s, 0) = real_part(ring.column(0)[0]), t.e(s, 0) = beta;
      }
      for (int k = 0; k < blocks && s + 1 + first + k * b < n; ++k) {
        const bool borders = k == blocks - 1;
        if (borders && s > 0 && s + last < n) {
          for_each_index<threads>(threads - 1 - rank, 0, 2 * b, [&](int i) {
            ring.column(blocks * b)[i] = i <= b ? inboxes[team].column[i].await(epoch - 1) : T(0);
          });
        }
        backend::barrier(member);
        step(member, scratch, ring.from(1 + k * b), s, s + 1 + first + (k + 1) * b, *h, *next,
             borders && s + 1 + last < n ? inboxes + team + 1 : nullptr);
        Householder* const used = h;
        h = next, next = used;
        if (k > 0 || team == 0) continue;
        backend::barrier(member);
        for_each_index<threads>(
            rank, 0, b + 1, [&](int i) { inboxes[team - 1].column[i].publish(ring.column(1)[i], epoch); });
      }
      if (team == 0 || blocks > 1) backend::barrier(member);
    }
    if (team == 0 && rank == 0) t.d(n - 1, 0) = real_part(ring.column(0)[0]);
  }

  /// By a group of lanes, for the column x(i) that starts in this row of A. It is sent on if there is a
  /// recipient.
  template <class X>
  GABBRO_KERNEL R make_reflector(int lane, int sweep, int row, Householder& made, Inbox* recipient,
                                 const X& x) const {
    constexpr int length = b / group_size;
    T own[length];
    R squares = 0;
    for (int e = 0; e < length; ++e) own[e] = x(lane + e), squares += lane + e > 0 ? squared(own[e]) : 0;
    const Larfg<T> h(x(0), group_sum(squares, lane));
    for (int e = 0; e < length; ++e) {
      const int i = lane + e;
      const T stored = i == 0 ? h.tau : h.scale * own[e];
      if (recipient != nullptr) recipient->reflector[i].publish(stored, sweep + 1);
      if (keeps_q && row + i < a.rows) Sweeps<T>{a}(row + i, sweep) = stored;
      made.v[i] = i == 0 ? T(1) : stored;
    }
    if (lane == 0) made.tau = h.tau, made.beta = h.beta;
    return h.beta;
  }

  /// D := H^H D H and B := next^H B H, where B starts in this row of A.
  GABBRO_KERNEL void step(const backend::CooperativeMember& member, Scratch& scratch, const Ring& block,
                          int sweep, int row, const Householder& h, Householder& next,
                          Inbox* recipient) const {
    const int rank = member.team_rank(), sharer = rank % sharers;
    const auto at = [&](int i, int j) -> T& { return block.column(j)[i - j]; };  // of D with B under it
    const T *const d_v = scratch.y, *const b_v = scratch.y + b;
    multiply(rank, block, h.v, scratch.y);
    backend::barrier(member);

    if (rank < group_size)
      make_reflector(rank, sweep, row, next, recipient, [&](int i) { return at(b + i, 0) - h.tau * b_v[i]; });
    if (const int lane = threads - 1 - rank; lane < group_size) {
      R v_y = 0;
      for (int i = lane; i < b; i += group_size) v_y += real_product(h.v[i], d_v[i]);
      v_y = group_sum(v_y, rank);
      for (int i = lane; i < b; i += group_size) scratch.w[i] = two_sided(h.tau, v_y, h.v[i], d_v[i]);
    }
    backend::barrier(member);

    for (int line = rank / sharers; line < 2 * b; line += threads / sharers) {
      const int j = line % b;
      T* const column = &at(j, j) - j + sharer;
      T x[share];
      if (line < b) {
        const T factor = h.tau * conjugate(h.v[j]);
        T product(0);
        GABBRO_UNROLL_ON_GPU
        for (int e = 0; e < share; ++e) x[e] = column[b + e * sharers] - factor * b_v[sharer + e * sharers];
        GABBRO_UNROLL_ON_GPU
        for (int e = 0; e < share; ++e) multiply_add(product, conjugate(next.v[sharer + e * sharers]), x[e]);
        product = conjugate(next.tau) * sum_across<1, sharers>(product, rank);
        GABBRO_UNROLL_ON_GPU
        for (int e = 0; e < share; ++e) {
          multiply_subtract(x[e], next.v[sharer + e * sharers], product);
          if (j == 0) x[e] = T(sharer + e == 0 ? next.beta : 0);
        }
        GABBRO_UNROLL_ON_GPU
        for (int e = 0; e < share; ++e) column[b + e * sharers] = x[e];
      } else {
        const T own_v = conjugate(h.v[j]), own_w = conjugate(scratch.w[j]);
        GABBRO_UNROLL_ON_GPU
        for (int e = backend::first_unrolled(j); e < share; ++e) {
          const int i = sharer + e * sharers;
          x[e] = (i >= j ? column[e * sharers] : T(0)) - h.v[i] * own_w - scratch.w[i] * own_v;
        }
        GABBRO_UNROLL_ON_GPU
        for (int e = backend::first_unrolled(j); e < share; ++e) {
          if (sharer + e * sharers >= j) column[e * sharers] = x[e];
        }
      }
    }
  }

  /// y := (D; B) v. The imaginary parts on D's diagonal are rounding errors, and are left out.
  GABBRO_KERNEL static void multiply([[maybe_unused]] int rank, const Ring& block, const T* v, T* y) {
    if constexpr (threads == 1) {
      T sums[2 * b] = {};
      for (int j = 0; j < b; ++j) {
        const T* column = block.column(j) - j;
        T mirrored = real_part(column[j]) * v[j];
        for (int i = j + 1; i < b; ++i) multiply_add(mirrored, conjugate(column[i]), v[i]);
        for (int i = j + 1; i < 2 * b; ++i) multiply_add(sums[i], column[i], v[j]);
        sums[j] += mirrored;
      }
      std::copy_n(sums, 2 * b, y);
    } else {
      const int i = rank / sharers;
      T sums[2] = {};
      GABBRO_UNROLL
      for (int e = 0; e < share; ++e) {
        const int j = rank % sharers + e * sharers;
        const T x = block.column(min(i, j))[i < j ? j - i : i - j];
        multiply_add(sums[e % 2], i == j ? T(real_part(x)) : conjugate_if(i < j, x), v[j]);
      }
      const T sum = sum_across<1, sharers>(sums[0] + sums[1], rank);
      if (rank % sharers == 0) y[i] = sum;
    }
  }
};

template <class T>
struct ChasePlan {
  int blocks, teams;

  ChasePlan(const Context& context, Index n) {
    const auto steps = static_cast<int>(ceil_div(max<Index>(n - 1, 1), bandwidth));
    blocks = min(
        max(ceil_div(steps, EigTuning::cooperative_teams(context.exec)), int{EigTuning::min_chased_blocks}),
        steps);
    teams = ceil_div(steps, blocks);
  }
  Index elements() const {
    return blocks <= Chase<T>::blocks_in_scratch ? 0
                                                 : Index{teams} * (blocks * bandwidth + 1) * Chase<T>::pitch;
  }
  Index counters() const { return teams * sizeof(typename Chase<T>::Inbox) / sizeof(int); }
};

}  // namespace

template <class T>
Index chase_workspace(const Context& context, Index n) {
  const ChasePlan<T> plan(context, n);
  return matrix_bytes<T>(plan.elements()) + matrix_bytes<int>(plan.counters());
}

template <class T>
void chase_bulges(const Context& context, const Matrix<T>& a, const Tridiagonal<Real<T>>& t, bool keeps_q) {
  const ChasePlan<T> plan(context, a.rows);
  Workspace workspace(context);
  T* const memory = workspace.matrix<T>(plan.elements(), 1).data;
  auto* const inboxes =
      reinterpret_cast<typename Chase<T>::Inbox*>(workspace.zeroed_counters(plan.counters()));
  backend::launch_cooperative("gabbro::hetrd::chase", context.exec, plan.teams,
                              Chase<T>{a, t, keeps_q, plan.blocks, memory, inboxes});
}

template Index chase_workspace<Scalar>(const Context&, Index);
template void chase_bulges(const Context&, const Matrix<Scalar>&, const Tridiagonal<Real<Scalar>>&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
