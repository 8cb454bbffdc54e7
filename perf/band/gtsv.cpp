#include "systems.hpp"

namespace gabbro::tester::band::for_gtsv {

GABBRO_LAPACK(gtsv, gtsv)
GABBRO_LAPACK(gttrf, gttrf)
GABBRO_LAPACK(gttrs, gttrs)
GABBRO_LAPACK(ptsv, ptsv)

namespace {

/// Each diagonal has n entries. The last of dl and of du are the corners, if the matrix wraps.
template <class T>
struct Diagonals {
  static constexpr Index width = 1;
  Batch<T> dl, d, du;
  bool wraps, is_hermitian;

  KOKKOS_FUNCTION Wide operator()(Index b, Index i, Index k) const {
    if (k == 0) return widen(d.uniform(b)(i, 0));
    if (k < 0) return widen(dl.uniform(b)((i > 0 ? i : d.first.rows) - 1, 0));
    return is_hermitian ? Kokkos::conj(widen(dl.uniform(b)(i, 0))) : widen(du.uniform(b)(i, 0));
  }
};

/// The n - 1 entries of a diagonal beside the main one.
template <class T>
batched::RawBatch<T> without_corner(const batched::VariableBatch<T>& form) {
  Batch<T> batch = form.batch;
  batch.first.rows = std::max<Index>(batch.first.rows - 1, 0);
  return {batch};
}

template <class T>
void copy_real_parts(const Batch<T>& from, const Batch<Real<T>>& to) {
  for_each_entry(
      from, KOKKOS_LAMBDA(Index b, Index i, Index j) {
        to.uniform(b)(i, j) = static_cast<Real<T>>(widen(from.uniform(b)(i, j)).real());
      });
}

/// Moves dl down by one entry, into `lower`, and clears the entries outside the matrix.
template <class T>
void store_as_cusparse(const Batch<T>& dl, const Batch<T>& lower, const Batch<T>& du) {
  for_each_entry(
      dl, KOKKOS_LAMBDA(Index b, Index i, Index j) {
        lower.uniform(b)(i, j) = i > 0 ? dl.uniform(b)(i - 1, j) : T(0);
        if (i == du.first.rows - 1) du.uniform(b)(i, j) = T(0);
      });
}

/// LAPACK has no periodic solver, so this eliminates the last unknown by hand.
template <class T>
int lapack_periodic(T* dl, T* d, T* du, ColumnMajor<T> b, T* work, int* pivots) {
  const int m = b.rows - 1;
  if (m == 0) return d[0] += dl[0] + du[0], xgtsv<T>(1, b.cols, dl, d, du, b, lapack::info);
  T *const du2 = work, *const border = work + m;
  std::fill_n(border, m, T(0));
  border[0] += dl[m], border[m - 1] += du[m - 1];
  if (const int info = xgttrf<T>(m, dl, d, du, du2, pivots, lapack::info); info != 0) return info;
  xgttrs<T>('N', m, 1, dl, d, du, du2, pivots, border, m, lapack::info);
  xgttrs<T>('N', m, b.cols, dl, d, du, du2, pivots, b, lapack::info);
  for (Index j = 0; j < b.cols; ++j) {
    T* const x = b.data + j * b.ld;
    x[m] =
        (x[m] - du[m] * x[0] - dl[m - 1] * x[m - 1]) / (d[m] - du[m] * border[0] - dl[m - 1] * border[m - 1]);
    for (int i = 0; i < m; ++i) x[i] -= border[i] * x[m];
  }
  return 0;
}

template <class T>
struct Problem {
  Operand<T>&dl, &d, &du, &b;
  Kind kind;

  double residual(const Batch<T>& x) const {
    const bool wraps = kind == Kind::Periodic;
    // The corners of a periodic matrix fill in a whole row.
    const Index terms = wraps ? 9 + x.first.rows : kind == Kind::Pivoted ? 9 : 3;
    return band_residual(
        Diagonals<T>{dl.original(), d.original(), du.original(), wraps, kind == Kind::Positive}, x,
        b.original(), terms);
  }
};

template <class T>
void time_lapack(Trial<T>& trial, Systems<T>& systems, const Problem<T>& p) {
  const Index n = trial.size.n, nrhs = p.b.original().first.cols;
  const auto dl = p.dl.on_host(), d = p.d.on_host(), du = p.du.on_host(), b = p.b.on_host();
  if (p.kind == Kind::Positive) {
    std::vector<Real<T>> reals(systems.count * n + 1);
    const auto stage_in = [&] {
      for (Index e = 0; e < systems.count * n; ++e)
        reals[e] = static_cast<Real<T>>(widen(d[e / n].data[e % n]).real());
    };
    systems.time_lapack(
        [&](Index e) { return xptsv<T>(n, nrhs, reals.data() + e * n, dl[e].data, b[e], lapack::info); },
        stage_in);
  } else if (p.kind == Kind::Periodic && n > 0) {
    std::vector<T> work(2 * n);
    std::vector<int> pivots(n);
    systems.time_lapack([&](Index e) {
      return lapack_periodic(dl[e].data, d[e].data, du[e].data, b[e], work.data(), pivots.data());
    });
  } else {
    systems.time_lapack(
        [&](Index e) { return xgtsv<T>(n, nrhs, dl[e].data, d[e].data, du[e].data, b[e], lapack::info); });
  }
}

/// It changes the original operands, and so comes last.
template <class T>
void time_vendor([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] Systems<T>& systems,
                 [[maybe_unused]] const Problem<T>& p) {
  if constexpr (vendor::has_small_peers) {
    using Peer = vendor::SmallPeer<T>;
    using Copy = typename Operand<T>::Copy;
    const bool pivots = p.kind == Kind::Pivoted;
    const bool is_interleaved = systems.layout() == Layout::Interleaved && trial.options.align == 1;
    const auto& lower = systems.add(trial.size.n, 1).data;
    store_as_cusparse(p.dl.original(), lower.original(), p.du.original());
    const vendor::Tridiagonals<T> given{lower.on_device(), p.d.on_device(), p.du.on_device(),
                                        p.b.on_device()};
    std::vector<Contender> contenders;
    if (!systems.is_batched) {
      contenders.push_back({"gtsv2", [&] { return Peer::gtsv2(true, given); }});
      if (!pivots) contenders.push_back({"gtsv2_nopivot", [&] { return Peer::gtsv2(false, given); }});
    } else if (is_interleaved) {
      const char* const names[] = {"gtsvInterleavedBatch0", "gtsvInterleavedBatch1", "gtsvInterleavedBatch2"};
      for (int k = pivots ? 1 : 0; k < 3; ++k)
        contenders.push_back({names[k], [&, k] { return Peer::gtsv_interleaved(k, given); }});
    } else {
      if (!systems.is_dominant) make_dominant(p.d.original(), 2);  // since this routine cannot pivot
      contenders.push_back({"gtsv2StridedBatch", [&] { return Peer::gtsv2_strided(given); }});
    }
    trial.row.vendor_routine = time_fastest(
        trial, "vendor", contenders,
        [&] { return p.residual(is_interleaved ? p.b.result() : peers_result(p.b)); },
        is_interleaved ? Copy::Gabbro : Copy::Device);
  }
}

template <class T>
void run(Trial<T>& trial, Kind kind, bool is_batched) {
  const Exec& exec = trial.exec;
  const Index n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
  const bool is_positive = kind == Kind::Positive;
  Systems<T> systems(trial, kind, is_batched, n, (is_positive ? 2 : 3) + nrhs);
  const auto dl = systems.add(n, 1), d = systems.add(n, 1), du = is_positive ? dl : systems.add(n, 1);
  const auto b = systems.add(n, nrhs);
  if (systems.is_dominant) make_dominant(d.data.original(), 2);
  const Columns<Real<T>> reals(systems.count, is_positive ? n : 0, systems.layout());
  if (is_positive) trial.restore_vectors = [&] { copy_real_parts(d.data.original(), reals.batch()); };
  systems.describe({{"n", n}, {"nrhs", nrhs}}, volume(n) * (1.5 + 2.5 * volume(nrhs)));

  const auto solve_batch = [&] {
    const auto lower = without_corner(dl.form), upper = without_corner(du.form);
    if (kind == Kind::Pivoted) batched::gtsv(exec, lower, d.form, upper, b.form, systems.infos);
    if (kind == Kind::Unpivoted) batched::gtsv_nopiv(exec, lower, d.form, upper, b.form, systems.infos);
    if (kind == Kind::Positive) batched::ptsv(exec, reals.form(), lower, b.form, systems.infos);
    if (kind == Kind::Periodic) batched::gtsv_periodic(exec, dl.form, d.form, du.form, b.form, systems.infos);
  };
  const auto solve_one = [&] {
    const auto lower = dl.data.vector(), middle = d.data.vector(), upper = du.data.vector();
    if (kind == Kind::Pivoted) gtsv(exec, lower, middle, upper, b.data.view(), systems.info());
    if (kind == Kind::Unpivoted) gtsv_nopiv(exec, lower, middle, upper, b.data.view(), systems.info());
    if (kind == Kind::Positive) ptsv(exec, reals.view(), lower, b.data.view(), systems.info());
    if (kind == Kind::Periodic) gtsv_periodic(exec, lower, middle, upper, b.data.view(), systems.info());
  };
  const Problem<T> problem{dl.data, d.data, du.data, b.data, kind};
  trial.time([&] { is_batched ? solve_batch() : solve_one(); },
             [&] { return problem.residual(b.data.result()); });
  trial.restore_vectors = {};

  std::vector<Operand<T>*> copied{&b.data};
  if (is_batched) copied.insert(copied.end(), {&dl.data, &d.data});
  if (is_batched && !is_positive) copied.push_back(&du.data);
  systems.time_copy(copied);
  // LAPACK's gtsv writes to B even if that has no columns.
  if (trial.options.lapack && nrhs > 0) time_lapack(trial, systems, problem);
  if (trial.options.vendor && (kind == Kind::Pivoted || kind == Kind::Unpivoted))
    time_vendor(trial, systems, problem);
}

bool add(const char* name, const char* summary, Kind kind) {
  return add_both(name, summary, [kind](auto& trial, bool is_batched) { run(trial, kind, is_batched); });
}

const bool added = add("gtsv", "A tridiagonal solve of order n, with --nrhs", Kind::Pivoted) &&
                   add("gtsv_nopiv", "A tridiagonal solve without pivoting", Kind::Unpivoted) &&
                   add("gtsv_periodic", "A periodic tridiagonal solve", Kind::Periodic) &&
                   add("ptsv", "A positive definite tridiagonal solve", Kind::Positive);

}  // namespace
}  // namespace gabbro::tester::band::for_gtsv
