// The blocked reduction to tridiagonal form (Dongarra, Hammarling and Sorensen, 1989; LAPACK's latrd).
//
// A panel is one cooperative launch, and each of its columns takes two barriers. Let u be the column under
// the reflector's leading element. Before the first barrier come all the sums over u: A u, its norm, and its
// products with the panel's earlier vectors. They are linear in u, so they need not wait for the reflector.
// After it, each row can be finished on its own.
#include <dense/eig/stages.hpp>
#include <dense/eig/symv.hpp>
#include <gabbro/detail/entries/blas.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Reduces the first columns of A. The rest stays as it is, and stands for A - V W^H - W V^H.
template <class T>
struct TridiagonalPanel {
  using R = Real<T>;
  using Symv = TiledSymv<T>;
  static constexpr int threads = EigTuning::threads, groups = threads / group_size, width = 32;
  /// A group's lanes are `row_lanes` rows, and `sharers` to each that split its sums.
  static constexpr int row_lanes = min(group_size, EigTuning::panel_rows), sharers = group_size / row_lanes;
  struct Scratch {
    typename Symv::Scratch symv;
    T sums[groups];
  };

  /// The sums over u, besides A u.
  struct Sums {
    T with_v[width], with_w[width], squares;
    T alpha[2];  ///< of this column and the next
  };

  Matrix<T> a;
  Tridiagonal<R> t;
  Matrix<T> tau;
  Matrix<T> v, w, second_v;
  T* u;
  Matrix<T> parts;
  Sums* sums;
  R* forms;       ///< each team's share of u^H A u
  int* arrivals;  ///< at barriers

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    const Symv symv{a.as_input(), u, parts};
    for (int i = member.league_rank() * threads + member.team_rank(); i < symv.tiles() * Symv::size;
         i += member.league_size() * threads)
      start_column(0, i, i < a.rows ? a(i, 0) : T(0));
    for (int k = 0; k < v.cols; ++k) {
      barrier(member, 2 * k + 1);
      take_sums(member, scratch, symv, k);
      barrier(member, 2 * k + 2);
      finish_rows(member, symv.tiles() + 1, k);
    }
  }

 private:
  GABBRO_KERNEL void barrier(const backend::CooperativeMember& member, int number) const {
    backend::finish_stores();
    backend::barrier(member);
    if (member.team_rank() == 0 && member.league_size() > 1) {
      backend::fence();
      Kokkos::atomic_fetch_add(arrivals, 1);
      while (backend::load_acquire(arrivals) < number * member.league_size()) backend::pause();
    }
    backend::barrier(member);
  }

  /// Takes element i of column k, which is up to date.
  GABBRO_KERNEL void start_column(int k, int i, const T& x) const {
    if (i == k) t.d(k, 0) = real_part(x);
    if (i == k + 1) sums->alpha[k % 2] = x;
    u[i] = i > k + 1 ? x : T(0);
  }

  /// For the team's first thread.
  GABBRO_KERNEL static T team_total(const backend::CooperativeMember& member, Scratch& scratch, T own) {
    own = group_sum(own, member.team_rank());
    if (member.team_rank() % group_size == 0) scratch.sums[member.team_rank() / group_size] = own;
    backend::barrier(member);
    for (int group = 1; group < groups; ++group) own += scratch.sums[group];
    backend::barrier(member);
    return own;
  }

  /// The teams take the tiles of A in turn, and the products with vectors from the other end.
  GABBRO_KERNEL void take_sums(const backend::CooperativeMember& member, Scratch& scratch, const Symv& symv,
                               int k) const {
    const int rank = member.team_rank(), teams = member.league_size();
    R form = 0;
    for (int i = 0, j = member.league_rank(), turn = 0;; j += teams, turn ^= 1) {
      while (j > i) j -= ++i;
      if (i >= symv.tiles()) break;
      form += symv.multiply(member, scratch.symv.rows[turn], i, j);
    }
    form = real_part(team_total(member, scratch, T(form)));
    if (rank == 0) forms[member.league_rank()] = form;

    for (int j = teams - 1 - member.league_rank(); j <= 2 * k; j += teams) {
      const T* x = j == 2 * k ? u : j < k ? v.address(0, j) : w.address(0, j - k);
      T dot(0);
      if constexpr (threads == 1) {
        const Index rows = a.rows - k - 1;
        backend::subtract_product<T>({x + k + 1, 1, rows, rows, 1, true}, {u + k + 1, rows, 1, 1, rows},
                                     {&dot, 1, 1, 0, 0});
        dot = -dot;
      } else {
        GABBRO_UNROLL_BY_4
        for (int i = k + 1 + rank; i < a.rows; i += threads) multiply_add(dot, conjugate(x[i]), u[i]);
      }
      dot = team_total(member, scratch, dot);
      if (rank == 0) (j == 2 * k ? sums->squares : j < k ? sums->with_v[j] : sums->with_w[j - k]) = dot;
    }
  }

  /// Every group works out the reflector and the first element of w for itself.
  GABBRO_KERNEL void finish_rows(const backend::CooperativeMember& member, int part_count, int k) const {
    constexpr int share = width / sharers;
    const int lane = member.team_rank() % group_size, sharer = lane / row_lanes, n = static_cast<int>(a.rows);
    const auto shared_sum = [&](const auto& own) { return sum_across<row_lanes, group_size>(own, lane); };
    const auto for_earlier = [&](const auto& f) {
      GABBRO_UNROLL_ON_GPU
      for (int e = 0; e < (sharers > 1 ? share : k); ++e) {
        if (sharer + e * sharers < k) f(e, sharer + e * sharers);
      }
    };
    const auto product_in_row = [&](int i) {
      T sum(0);
      GABBRO_UNROLL_BY_4
      for (int j = sharer; j < part_count; j += sharers) sum -= parts(i, j);
      return sum;
    };

    R form = 0;
    GABBRO_UNROLL_BY_4
    for (int team = lane; team < member.league_size(); team += group_size) form += forms[team];
    T first_v[share], first_w[share], v_v[share], w_v[share];  // conj(V(k + 1, :)), and V^H v; likewise of W
    for_earlier([&](int e, int j) {
      first_v[e] = conjugate(v(k + 1, j)), first_w[e] = conjugate(w(k + 1, j));
      v_v[e] = sums->with_v[j], w_v[e] = sums->with_w[j];
    });
    const T first_product = product_in_row(k + 1);
    const R corner = real_part(a(k + 1, k + 1));
    const Larfg<T> h(sums->alpha[k % 2], real_part(sums->squares));

    T first_y = h.scale * first_product;
    R v_y = 2 * real_part(first_y);
    for_earlier([&](int e, int /*j*/) {
      v_v[e] = first_v[e] + h.scale * v_v[e], w_v[e] = first_w[e] + h.scale * w_v[e];
      first_y -= conjugate(first_v[e]) * w_v[e] + conjugate(first_w[e]) * v_v[e];
      v_y -= 2 * real_product(v_v[e], w_v[e]);
    });
    v_y = corner + shared_sum(v_y) + squared(h.scale) * group_sum(form, lane);
    const T leading_w = conjugate(two_sided(h.tau, v_y, T(1), corner + shared_sum(first_y)));

    constexpr int run = EigTuning::panel_rows;
    const int group = member.team_rank() / group_size * member.league_size() + member.league_rank();
    if (group == 0 && lane == 0) t.e(k, 0) = h.beta, tau(k, 0) = h.tau;
    for (int first = group * run; first < n; first += member.league_size() * groups * run) {
      for (int row = first + lane % row_lanes; row < first + run; row += row_lanes) {
        const int i = min(max(row, k + 1), n - 1);
        const bool writes = row == i && sharer == 0;
        const T given = a(i, k + 1), own_v = i == k + 1 ? T(1) : writes ? h.scale * u[i] : T(0);
        T y = h.scale * product_in_row(i), next(0);
        for_earlier([&](int e, int j) {
          multiply_subtract(y, v(i, j), w_v[e]), multiply_subtract(y, w(i, j), v_v[e]);
          multiply_subtract(next, v(i, j), first_w[e]), multiply_subtract(next, w(i, j), first_v[e]);
        });
        const T own_w = two_sided(h.tau, v_y, own_v, given + shared_sum(y));
        next = given + shared_sum(next) - own_v * leading_w - own_w;
        if (!writes) continue;
        a(i, k) = v(i, k) = second_v(i, k) = own_v, w(i, k) = own_w;
        start_column(k + 1, i, next);
      }
    }
  }
};

/// What the panels of a matrix of order n share.
template <class T>
struct PanelSizes {
  using Panel = TridiagonalPanel<T>;
  Index n, tiles = ceil_div(n, Panel::Symv::size), rows = tiles * Panel::Symv::size,
           panels = ceil_div(n, Panel::width);
};

}  // namespace

template <class T>
Index tridiagonal_workspace(const Context& context, Index n) {
  using Panel = TridiagonalPanel<T>;
  const Index largest = largest_in_registers<T>(context),
              in_registers = registers_workspace<T>(context, min(n, largest));
  if (n <= largest) return in_registers;
  const PanelSizes<T> sizes{n};
  return in_registers + matrix_bytes<T>(n, 3 * Panel::width) + matrix_bytes<T>(sizes.rows, sizes.tiles + 2) +
         WorkspaceStack::footprint(sizeof(typename Panel::Sums)) +
         matrix_bytes<Real<T>>(Tuning::max_cooperative_teams(context.exec)) + matrix_bytes<int>(sizes.panels);
}

template <class T>
void reduce_to_tridiagonal(const Context& context, const Matrix<T>& a, const Tridiagonal<Real<T>>& t,
                           const Matrix<T>& tau) {
  using Panel = TridiagonalPanel<T>;
  constexpr int width = Panel::width;
  const Index n = a.rows, largest = largest_in_registers<T>(context);
  if (n <= largest) return reduce_in_registers(context, a, t, tau);

  const PanelSizes<T> sizes{n};
  const int max_teams = Tuning::max_cooperative_teams(context.exec);
  Workspace workspace(context);
  const auto vectors = workspace.matrix<T>(n, 3 * width),
             parts = workspace.matrix<T>(sizes.rows, sizes.tiles + 2);
  auto* const sums = static_cast<typename Panel::Sums*>(workspace.take(sizeof(typename Panel::Sums)));
  auto* const forms = workspace.matrix<Real<T>>(max_teams, 1).data;
  int* const arrivals = workspace.zeroed_counters(sizes.panels);
  for (Index k = 0; k < n; k += width) {
    const auto rest = a.from(k, k);
    if (rest.rows <= largest) return reduce_in_registers(context, rest, t.from(k), tau.from(k, 0));
    // [V W] and [W V] are both blocks of [V W V].
    const Index count = min<Index>(width, rest.rows - 1), tiles = PanelSizes<T>{rest.rows}.tiles;
    const auto block = [&](Index number) { return vectors.block(0, number * count, rest.rows, count); };
    const Index tasks = tiles * (tiles + 1) / 2 + (group_size > 1 ? 2 * count : 0);
    backend::launch_cooperative("gabbro::hetrd::panel", context.exec,
                                static_cast<int>(min<Index>(tasks, max_teams)),
                                Panel{rest, t.from(k), tau.from(k, 0), block(0), block(1), block(2),
                                      parts.data, parts.from(0, 1), sums, forms, arrivals + k / width});
    if (count < width) return;
    const auto pair = [&](Index first) {
      return vectors.block(width, first, rest.rows - width, 2 * width).as_input();
    };
    gemm_triangle(context, Symmetry::Hermitian, Uplo::Lower, T(-1), pair(0), pair(width).adjoint(), T(1),
                  rest.from(width, width));
  }
}

template Index tridiagonal_workspace<Scalar>(const Context&, Index);
template void reduce_to_tridiagonal(const Context&, const Matrix<Scalar>&, const Tridiagonal<Real<Scalar>>&,
                                    const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
