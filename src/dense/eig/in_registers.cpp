// The unblocked reduction to tridiagonal form (Householder, 1958; LAPACK's hetd2), of a matrix that fits the
// registers of a GPU. At such orders the time is that of the exchanges between teams, and a column takes only
// one.
//
// A team holds a few whole columns, and every team has its own copy of the vectors. Let u be the column under
// the reflector's leading element. Each team publishes its part of A u and of the next column. From those
// every team finds v, w and the next u. It then updates its columns and multiplies them by that u in the same
// pass.
#include <dense/eig/lanes.hpp>
#include <dense/eig/larfg.hpp>
#include <dense/eig/stages.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// What a team publishes for row i. Its words lie far apart, so that neighbouring threads read neighbours.
template <class T, int Length>
struct RowMessages {
  struct Message {
    T product, next;
  };
  static constexpr int words = sizeof(Message) / 4;
  static constexpr int counters = 2 * words * Length * sizeof(FlaggedValue<unsigned>) / sizeof(int);
  FlaggedValue<unsigned>* slots;

  GABBRO_KERNEL void publish(int i, const Message& message, unsigned epoch) const {
    unsigned parts[words];
    memcpy(parts, &message, sizeof(parts));
    GABBRO_UNROLL
    for (int e = 0; e < words; ++e) slot(i, e, epoch).publish(parts[e], epoch);
  }
  GABBRO_KERNEL bool peek(int i, Message& message, unsigned epoch) const {
    unsigned parts[words];
    bool has_arrived = true;
    GABBRO_UNROLL
    for (int e = 0; e < words; ++e) has_arrived &= slot(i, e, epoch).peek(parts[e], epoch);
    memcpy(static_cast<void*>(&message), parts, sizeof(parts));
    return has_arrived;
  }

 private:
  GABBRO_KERNEL FlaggedValue<unsigned>& slot(int i, int word, unsigned epoch) const {
    return (slots + epoch % 2 * words * Length + i)[word * Length];
  }
};

template <class T, class Shape>
struct ReduceInRegisters {
  using R = Real<T>;
  using Messages = RowMessages<T, EigTuning::threads * Shape::height>;
  using Message = typename Messages::Message;
  static constexpr int threads = EigTuning::threads, groups = threads / 32;
  static constexpr int height = Shape::height, width = Shape::width, sums = width <= 8 ? width : 16;
  struct alignas(2 * sizeof(R)) Factors {
    T v, w;  ///< conjugated
  };
  struct Scratch {
    T products[groups][sums], next[width], alpha;
    T v[width], y[width], first_y;  ///< in the rows that mirror the team's columns, and in v's first
    Factors own[groups][width];     ///< a copy for each group, which can so make it without a barrier
    R squares[groups], v_y[groups];
  };

  Matrix<T> a;
  Tridiagonal<R> t;
  Matrix<T> tau;
  Messages messages;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    const int n = static_cast<int>(a.rows), rank = member.team_rank(), lane = rank % 32;
    const int first = member.league_rank() * width;
    const bool is_last = first + width >= n;
    T held[height][width], x[height], v[height] = {}, w[height] = {};
    GABBRO_UNROLL
    for (int e = 0; e < height; ++e) {
      x[e] = element(rank + e * threads, 0);
      GABBRO_UNROLL
      for (int c = 0; c < width; ++c) held[e][c] = element(rank + e * threads, first + c);
    }
    Factors* const own = scratch.own[rank / 32];
    if (lane < width) own[lane] = {T(0), T(0)};
    if (rank < width) scratch.v[rank] = scratch.y[rank] = T(0);
    if (is_last && rank == 0) t.d(0, 0) = real_part(x[0]);
    backend::barrier(member);

    GABBRO_KEEP_LOOP
    for (int k = 0; k + 1 < n; ++k) {
      // Calls f(slot, row) on this thread's rows, but for slots in which the team has none left.
      const auto for_rows = [&](const auto& f) {
        GABBRO_UNROLL
        for (int e = 0; e < height; ++e) {
          if (e * threads < n && (e + 1) * threads > k + 1) f(e, rank + e * threads);
        }
      };

      T products[sums] = {};
      R squares = 0;
      for_rows([&](int e, int i) {
        const T u = choose(i > k + 1, x[e], T(0));
        GABBRO_UNROLL
        for (int c = 0; c < width; ++c) {
          multiply_subtract(held[e][c], v[e], own[c].w), multiply_subtract(held[e][c], w[e], own[c].v);
          multiply_add(products[c], conjugate(held[e][c]), u);
        }
        squares += squared(u);
        const T alpha = x[e];
        x[e] = u;
        if (i != k + 1) return;
        scratch.alpha = alpha;
        GABBRO_UNROLL
        for (int c = 0; c < width; ++c) scratch.next[c] = conjugate(held[e][c]);
      });
      const T product = scattered_sum<sums>(products, lane);
      squares = group_sum(squares, lane);
      if (lane < sums) scratch.products[rank / 32][lane] = product;
      if (lane == 0) scratch.squares[rank / 32] = squares;
      backend::barrier(member);

      if (rank < width && first + rank < n)
        messages.publish(first + rank,
                         {total([&](int g) { return scratch.products[g][rank]; }), scratch.next[rank]},
                         k + 1);
      if (!is_last && first + width <= k + 2) return;
      const Larfg<T> h(scratch.alpha, total([&](int g) { return scratch.squares[g]; }));

      Message got[height] = {};
      GABBRO_UNROLL
      for (int e = 0; e < height; ++e) v[e] = w[e] = T(0);  // which frees their registers
      for (bool have_arrived = false; !have_arrived; backend::pause()) {
        have_arrived = true;
        GABBRO_UNROLL
        for (int e = 0; e < height; ++e) {
          const int i = rank + e * threads;
          if (i > k && i < n) have_arrived &= messages.peek(i, got[e], k + 1);
        }
      }
      R v_y = 0;
      for_rows([&](int e, int i) {
        v[e] = choose(i == k + 1, T(1), h.scale * x[e]), w[e] = got[e].next + h.scale * got[e].product;
        v_y += real_product(v[e], w[e]);
        if (i == k + 1) scratch.first_y = w[e];
        if (i >= first && i < first + width) scratch.v[i - first] = v[e], scratch.y[i - first] = w[e];
      });
      v_y = group_sum(v_y, lane);
      if (lane == 0) scratch.v_y[rank / 32] = v_y;
      backend::barrier(member);

      // Only now has this team heard from all others, which have therefore read A's first column.
      if (const int i = first + rank; rank < width && i > k + 1 && i < n) a(i, k) = scratch.v[rank];
      v_y = total([&](int g) { return scratch.v_y[g]; });
      if (lane < width)
        own[lane] = {conjugate(scratch.v[lane]),
                     conjugate(two_sided(h.tau, v_y, scratch.v[lane], scratch.y[lane]))};
      backend::group_barrier(member);
      const T first_w = conjugate(two_sided(h.tau, v_y, T(1), scratch.first_y));
      for_rows([&](int e, int i) {
        w[e] = two_sided(h.tau, v_y, v[e], w[e]), x[e] = got[e].next - v[e] * first_w - w[e];
        if (is_last && i == k + 1) t.d(i, 0) = real_part(x[e]), t.e(k, 0) = h.beta, tau(k, 0) = h.tau;
      });
    }
  }

 private:
  GABBRO_KERNEL T element(int i, int j) const {
    if (i >= a.rows || j >= a.rows) return T(0);
    return conjugate_if(i < j, a(max(i, j), min(i, j)));
  }

  /// Over the groups of a team, in pairs, since this is on the critical path.
  template <int First = 0, int Count = groups, class Term>
  GABBRO_KERNEL static auto total(const Term& term) {
    if constexpr (Count == 1) {
      return term(First);
    } else {
      return total<First, Count / 2>(term) + total<First + Count / 2, Count / 2>(term);
    }
  }
};

template <class Shape>
Index capacity(const Context& context) {
  return min(EigTuning::threads * Shape::height, Tuning::max_cooperative_teams(context.exec) * Shape::width);
}

/// Calls f(shape) with the first that holds a matrix of order n.
template <class... Shapes, class F>
void with_held_class(std::tuple<Shapes...> /*classes*/, [[maybe_unused]] const Context& context,
                     [[maybe_unused]] Index n, [[maybe_unused]] const F& f) {
  static_cast<void>(((n <= capacity<Shapes>(context) && (f(Shapes()), true)) || ...));
}

}  // namespace

template <class T>
Index largest_in_registers([[maybe_unused]] const Context& context) {
  return std::apply(
      [&](auto... shapes) {
        return std::max({Index{0}, capacity<decltype(shapes)>(context)...});
      },
      EigTuning::HeldClasses<T>());
}

template <class T>
Index registers_workspace(const Context& context, Index n) {
  Index bytes = 0;
  with_held_class(EigTuning::HeldClasses<T>(), context, n, [&](auto shape) {
    bytes = matrix_bytes<int>(ReduceInRegisters<T, decltype(shape)>::Messages::counters);
  });
  return bytes;
}

template <class T>
void reduce_in_registers(const Context& context, const Matrix<T>& a, const Tridiagonal<Real<T>>& t,
                         const Matrix<T>& tau) {
  with_held_class(EigTuning::HeldClasses<T>(), context, a.rows, [&](auto shape) {
    using Kernel = ReduceInRegisters<T, decltype(shape)>;
    Workspace workspace(context);
    auto* const slots =
        reinterpret_cast<FlaggedValue<unsigned>*>(workspace.zeroed_counters(Kernel::Messages::counters));
    backend::launch_cooperative("gabbro::hetrd::registers", context.exec,
                                ceil_div(static_cast<int>(a.rows), Kernel::width),
                                Kernel{a, t, tau, {slots}});
  });
}

template Index largest_in_registers<Scalar>(const Context&);
template Index registers_workspace<Scalar>(const Context&, Index);
template void reduce_in_registers(const Context&, const Matrix<Scalar>&, const Tridiagonal<Real<Scalar>>&,
                                  const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
