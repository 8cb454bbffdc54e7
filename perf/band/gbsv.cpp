#include "systems.hpp"

namespace gabbro::tester::band::for_gbsv {

GABBRO_LAPACK(gbsv, gbsv)
GABBRO_LAPACK(pbsv, pbsv)

namespace {

/// LAPACK's band storage, with the main diagonal in the row `middle`.
template <class T>
struct Diagonals {
  static constexpr bool wraps = false;
  Batch<T> ab;
  Index width, middle;
  Uplo uplo;

  KOKKOS_FUNCTION Wide operator()(Index b, Index i, Index k) const {
    const bool is_stored = uplo == Uplo::General || (uplo == Uplo::Lower ? k <= 0 : k >= 0);
    return is_stored ? widen(ab.uniform(b)(middle - k, i + k))
                     : Kokkos::conj(widen(ab.uniform(b)(middle + k, i)));
  }
};

template <class T>
void run(Trial<T>& trial, Kind kind, bool is_batched) {
  const Options& o = trial.options;
  const Exec& exec = trial.exec;
  const Index n = trial.size.n, nrhs = o.nrhs.value_or(1), k = o.bandwidth.value_or(2);
  const bool pivots = kind == Kind::Pivoted, is_positive = kind == Kind::Positive;
  const Uplo uplo = is_positive ? o.uplo : Uplo::General;
  const Index middle = pivots ? 2 * k : uplo == Uplo::Lower ? 0 : k;
  const Index rows = is_positive ? k + 1 : middle + k + 1;
  Systems<T> systems(trial, kind, is_batched, rows, n);
  const auto ab = systems.add(rows, n), b = systems.add(n, nrhs);
  Batch<T> diagonal = ab.data.original();
  diagonal.first = diagonal.first.block(middle, 0, 1, n);
  if (systems.is_dominant) make_dominant(diagonal, 2 * k);
  const Columns<int> ipivs(systems.count, pivots ? n : 0, systems.layout());
  const double of_factors = volume(n, k, k) * (pivots ? 2 : is_positive ? 0.5 : 1);
  systems.describe({{"n", n}, {"kl", k}, {"nrhs", nrhs}},
                   of_factors + volume(n, (pivots ? 3 : 2) * k + 1, nrhs), uplo);

  const auto solve_batch = [&] {
    if (kind == Kind::Pivoted) batched::gbsv(exec, k, k, ab.form, ipivs.form(), b.form, systems.infos);
    if (kind == Kind::Unpivoted) batched::gbsv_nopiv(exec, k, k, ab.form, b.form, systems.infos);
    if (kind == Kind::Positive) batched::pbsv(exec, uplo, ab.form, b.form, systems.infos);
  };
  const auto solve_one = [&] {
    if (kind == Kind::Pivoted) gbsv(exec, k, k, ab.data.view(), ipivs.view(), b.data.view(), systems.info());
    if (kind == Kind::Unpivoted) gbsv_nopiv(exec, k, k, ab.data.view(), b.data.view(), systems.info());
    if (kind == Kind::Positive) pbsv(exec, uplo, ab.data.view(), b.data.view(), systems.info());
  };
  const auto residual = [&](const Batch<T>& x) {
    return band_residual(Diagonals<T>{ab.data.original(), k, middle, uplo}, x, b.data.original(),
                         (2 * k + 1) * (pivots ? 2 * k + 1 : 1));
  };
  trial.time([&] { is_batched ? solve_batch() : solve_one(); }, [&] { return residual(b.data.result()); });
  systems.time_copy({&ab.data, &b.data});

  // LAPACK has no solver for the storage without room for fill-in.
  if (o.lapack && kind != Kind::Unpivoted) {
    std::vector<int> rows_swapped(n + 1);
    systems.time_lapack([&, abs = ab.data.on_host(), bs = b.data.on_host()](Index e) {
      const auto matrix = abs[e], sides = bs[e];
      return pivots ? xgbsv<T>(n, k, k, nrhs, matrix, rows_swapped.data(), sides, lapack::info)
                    : xpbsv<T>(uplo, n, k, nrhs, matrix, sides, lapack::info);
    });
  }
  if constexpr (vendor::has_magma) {
    const auto width = static_cast<int>(k);
    const auto peer = [&] {
      return vendor::MagmaBatched<T>::gbsv(width, width, ab.data.as_batch(), b.data.as_batch());
    };
    if (o.magma)
      time_fastest(trial, "magma", {{"gbsv", peer}}, [&] { return residual(peers_result(b.data)); });
  }
}

bool add(const char* name, const char* summary, Kind kind) {
  return add_both(name, summary, [kind](auto& trial, bool is_batched) { run(trial, kind, is_batched); });
}

const bool added = add("gbsv", "A band solve of order n, with --bandwidth and --nrhs", Kind::Pivoted) &&
                   add("gbsv_nopiv", "A band solve without pivoting", Kind::Unpivoted) &&
                   add("pbsv", "A positive definite band solve", Kind::Positive);

}  // namespace
}  // namespace gabbro::tester::band::for_gbsv
