// From a band to a tridiagonal or bidiagonal matrix by chasing bulges (Lang, 1993 and 1996), which is the
// second of two stages.
//
// Sweep s clears column s, and chases the bulge that this makes down the band, a block of `bandwidth` columns
// at a time. A step takes a reflector H, applies it to the block D on the diagonal and the block B under
// that, and makes the next reflector from B's first column. If the matrix is not Hermitian, H goes only to
// the left of D, and the reflector on the right of D and B is made from D's first row.
//
// The teams form a systolic array. Each takes the same few steps of every sweep, and keeps their columns to
// itself. In a sweep it gets a reflector from the team above it and passes one down. The blocks then move on
// by a column, so it passes its first column up and gets a new last one from below.
#include <dense/eig/lanes.hpp>
#include <dense/eig/larfg.hpp>
#include <dense/eig/stages.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T, bool IsHermitian>
struct Chase {
  using R = Real<T>;
  static constexpr int b = bandwidth, threads = EigTuning::threads;
  /// The lanes that share a row or a column of a block.
  static constexpr int sharers = ceil_div(threads, 2 * b), share = b / sharers;
  /// A column is stored from so far above its diagonal down. The padding keeps clear of bank conflicts.
  static constexpr int above = IsHermitian ? 0 : b, pitch = above + 2 * b + 5;
  static constexpr int blocks_in_scratch = EigTuning::chase_scratch / sizeof(T) / pitch / (b + 1);

  struct Householder {
    T v[b], tau;
    R beta;
  };
  struct Scratch {
    Householder reflectors[2], on_right;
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

  Matrix<const T> a;
  Tridiagonal<R> t;
  Sweeps<T> q, p;
  int blocks;  ///< to a team
  T* memory;   ///< for their columns, unless they fit the scratch
  Inbox* inboxes;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    blocks_in_scratch > 0 && blocks <= blocks_in_scratch
        ? run(member, scratch, scratch.columns)
        : run(member, scratch, memory + Index{member.league_rank()} * (blocks * b + 1) * pitch);
  }

 private:
  GABBRO_KERNEL void run(const backend::CooperativeMember& member, Scratch& scratch, T* columns) const {
    const int n = static_cast<int>(a.rows), rank = member.team_rank(), team = member.league_rank();
    const int first = team * blocks * b, last = first + blocks * b;
    Ring ring{columns + above, blocks * b + 1, 0};  // In sweep s, it starts with column s + first.
    for (int e = rank; e < ring.count * pitch; e += threads) {
      const int j = first + e / pitch, distance = e % pitch - above;
      columns[e] = distance >= 0 && distance <= b && j + distance < n ? a(j + distance, j) : T(0);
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
            make_reflector(rank, q, s, s + 1, *h, nullptr, [&](int i) { return ring.column(0)[1 + i]; });
        if (rank == 0) t.d(s, 0) = real_part(ring.column(0)[0]), t.e(s, 0) = beta;
      }
      for (int k = 0; k < blocks && s + 1 + first + k * b < n; ++k) {
        const bool borders = k == blocks - 1;
        if (borders && s > 0) {
          for_each_index<threads>(threads - 1 - rank, -above, 2 * b, [&](int i) {
            ring.column(blocks * b)[i] =
                i >= 0 && i <= b && s + last < n ? inboxes[team].column[i].await(epoch - 1) : T(0);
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
  GABBRO_KERNEL R make_reflector(int lane, const Sweeps<T>& kept, int sweep, int row, Householder& made,
                                 Inbox* recipient, const X& x) const {
    constexpr int length = b / group_size;
    T own[length];
    R squares = 0;
    for (int e = 0; e < length; ++e) own[e] = x(lane + e), squares += lane + e > 0 ? squared(own[e]) : 0;
    const Larfg<T> h(x(0), group_sum(squares, lane));
    for (int e = 0; e < length; ++e) {
      own[e] = lane + e == 0 ? h.tau : h.scale * own[e];
      made.v[lane + e] = lane + e == 0 ? T(1) : own[e];
    }
    for (int e = 0; recipient != nullptr && e < length; ++e)
      recipient->reflector[lane + e].publish(own[e], sweep + 1);
    for (int e = 0; kept.square.data != nullptr && e < length && row + lane + e < a.rows; ++e)
      kept(row + lane + e, sweep) = own[e];
    if (lane == 0) made.tau = h.tau, made.beta = h.beta;
    return h.beta;
  }

  /// D := left^H D G and B := next^H B G, where B starts in this row of A. For a Hermitian matrix, G is
  /// `left`.
  GABBRO_KERNEL void step(const backend::CooperativeMember& member, Scratch& scratch, const Ring& block,
                          int sweep, int row, const Householder& left, Householder& next,
                          Inbox* recipient) const {
    const int rank = member.team_rank(), sharer = rank % sharers;
    const auto at = [&](int i, int j) -> T& { return block.column(j)[i - j]; };  // of D with B under it
    const Householder& g = IsHermitian ? left : scratch.on_right;
    if constexpr (!IsHermitian) {
      for (int j = rank / sharers; j < b; j += threads / sharers)
        reflect_column(
            rank, &at(0, j), left, [](int /*i*/, const T& x) { return x; }, false);
      backend::barrier(member);
      if (rank < group_size)
        make_reflector(rank, p, sweep, row - b, scratch.on_right, nullptr,
                       [&](int j) { return conjugate(at(0, j)); });
      backend::barrier(member);
    }
    const T *const d_v = scratch.y, *const b_v = scratch.y + b;
    multiply(rank, block, g.v, scratch.y);
    backend::barrier(member);

    if (rank < group_size)
      make_reflector(rank, q, sweep, row, next, recipient,
                     [&](int i) { return at(b + i, 0) - g.tau * b_v[i]; });
    if (const int lane = threads - 1 - rank; IsHermitian && lane < group_size) {
      R v_y = 0;
      for (int i = lane; i < b; i += group_size) v_y += real_product(g.v[i], d_v[i]);
      v_y = group_sum(v_y, rank);
      for (int i = lane; i < b; i += group_size) scratch.w[i] = two_sided(g.tau, v_y, g.v[i], d_v[i]);
    }
    backend::barrier(member);

    for (int line = rank / sharers; line < 2 * b; line += threads / sharers) {
      const int j = line % b;
      const T own_v = conjugate(g.v[j]), factor = g.tau * own_v;
      if (line < b) {
        reflect_column(
            rank, &at(b, j), next, [&](int i, const T& x) { return x - factor * b_v[i]; }, j == 0);
      } else if constexpr (IsHermitian) {
        const T own_w = conjugate(scratch.w[j]);
        update_column(sharer, &at(0, j), j,
                      [&](int i, const T& x) { return x - g.v[i] * own_w - scratch.w[i] * own_v; });
      } else {
        update_column(sharer, &at(0, j), 0, [&](int i, const T& x) { return x - factor * d_v[i]; });
        if (sharer == 0) at(0, j) = T(j == 0 ? g.beta : 0);
      }
    }
  }

  /// column(i) := f(i, column(i)) from row `first` on. All is read before any is written, so that the reads
  /// overlap.
  template <class F>
  GABBRO_KERNEL static void update_column(int sharer, T* column, int first, const F& f) {
    T x[share];
    GABBRO_UNROLL_ON_GPU
    for (int e = backend::first_unrolled(first); e < share; ++e) {
      const int i = sharer + e * sharers;
      x[e] = f(i, i >= first ? column[i] : T(0));
    }
    GABBRO_UNROLL_ON_GPU
    for (int e = backend::first_unrolled(first); e < share; ++e) {
      if (sharer + e * sharers >= first) column[sharer + e * sharers] = x[e];
    }
  }

  /// column := H^H f(column). The column that H was made from becomes exactly (beta, 0).
  template <class F>
  GABBRO_KERNEL static void reflect_column(int rank, T* column, const Householder& h, const F& f,
                                           bool made_h) {
    const int sharer = rank % sharers;
    T x[share], products[4] = {};
    GABBRO_UNROLL
    for (int e = 0; e < share; ++e) x[e] = f(sharer + e * sharers, column[sharer + e * sharers]);
    GABBRO_UNROLL
    for (int e = 0; e < share; ++e) multiply_add(products[e % 4], conjugate(h.v[sharer + e * sharers]), x[e]);
    const T product = conjugate(h.tau) *
                      sum_across<1, sharers>((products[0] + products[1]) + (products[2] + products[3]), rank);
    GABBRO_UNROLL
    for (int e = 0; e < share; ++e) {
      multiply_subtract(x[e], h.v[sharer + e * sharers], product);
      if (made_h) x[e] = T(sharer + e == 0 ? h.beta : 0);
    }
    GABBRO_UNROLL
    for (int e = 0; e < share; ++e) column[sharer + e * sharers] = x[e];
  }

  /// y := (D; B) v. The imaginary parts on a Hermitian D's diagonal are rounding errors, and are left out.
  GABBRO_KERNEL static void multiply([[maybe_unused]] int rank, const Ring& block, const T* v, T* y) {
    if constexpr (threads == 1) {
      T sums[2 * b] = {};
      for (int j = 0; j < b; ++j) {
        const T* column = block.column(j) - j;
        for (int i = IsHermitian ? j + 1 : 0; i < 2 * b; ++i) multiply_add(sums[i], column[i], v[j]);
        if (!IsHermitian) continue;
        T mirrored = real_part(column[j]) * v[j];
        for (int i = j + 1; i < b; ++i) multiply_add(mirrored, conjugate(column[i]), v[i]);
        sums[j] += mirrored;
      }
      std::copy_n(sums, 2 * b, y);
    } else {
      const int i = rank / sharers;
      T sums[2] = {};
      GABBRO_UNROLL
      for (int e = 0; e < share; ++e) {
        const int j = rank % sharers + e * sharers;
        const bool is_mirrored = IsHermitian && i < j;
        const T x = block.column(is_mirrored ? i : j)[is_mirrored ? j - i : i - j];
        multiply_add(sums[e % 2], IsHermitian && i == j ? T(real_part(x)) : conjugate_if(is_mirrored, x),
                     v[j]);
      }
      const T sum = sum_across<1, sharers>(sums[0] + sums[1], rank);
      if (rank % sharers == 0) y[i] = sum;
    }
  }
};

template <class T, bool IsHermitian>
struct ChasePlan {
  using Kernel = Chase<T, IsHermitian>;
  const Context& context;
  Index n;
  int steps = static_cast<int>(ceil_div(max<Index>(n - 1, 1), bandwidth));
  int blocks = min(
      max(ceil_div(steps, Tuning::max_cooperative_teams(context.exec)), int{EigTuning::min_chased_blocks}),
      steps);
  int teams = ceil_div(steps, blocks);
  Index elements =
      blocks <= Kernel::blocks_in_scratch ? 0 : Index{teams} * (blocks * bandwidth + 1) * Kernel::pitch;
  Index counters = teams * sizeof(typename Kernel::Inbox) / sizeof(int);

  Index bytes() const { return matrix_bytes<T>(elements) + matrix_bytes<int>(counters); }

  void launch(const Matrix<const T>& a, const Tridiagonal<Real<T>>& t, const Sweeps<T>& q,
              const Sweeps<T>& p) const {
    Workspace workspace(context);
    T* const memory = workspace.matrix<T>(elements, 1).data;
    auto* const inboxes = reinterpret_cast<typename Kernel::Inbox*>(workspace.zeroed_counters(counters));
    backend::launch_cooperative("gabbro::chase", context.exec, teams,
                                Kernel{a, t, q, p, blocks, memory, inboxes});
  }
};

}  // namespace

template <class T>
Index chase_workspace(const Context& context, Index n, bool is_hermitian) {
  return is_hermitian ? ChasePlan<T, true>{context, n}.bytes() : ChasePlan<T, false>{context, n}.bytes();
}

template <class T>
void chase_bulges(const Context& context, const Matrix<const T>& a, const Tridiagonal<Real<T>>& t,
                  const Sweeps<T>& q) {
  ChasePlan<T, true>{context, a.rows}.launch(a, t, q, {});
}

template <class T>
void chase_bulges(const Context& context, const Matrix<const T>& a, const Tridiagonal<Real<T>>& t,
                  const Sweeps<T>& q, const Sweeps<T>& p) {
  ChasePlan<T, false>{context, a.rows}.launch(a, t, q, p);
}

template Index chase_workspace<Scalar>(const Context&, Index, bool);
template void chase_bulges(const Context&, const Matrix<const Scalar>&, const Tridiagonal<Real<Scalar>>&,
                           const Sweeps<Scalar>&);
template void chase_bulges(const Context&, const Matrix<const Scalar>&, const Tridiagonal<Real<Scalar>>&,
                           const Sweeps<Scalar>&, const Sweeps<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
