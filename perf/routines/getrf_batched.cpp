#include "../batch_trial.hpp"

namespace gabbro::tester::for_getrf_batched {
namespace {

template <class T>
void run(Trial<T>& trial, bool pivots) {
  const Index m = trial.size.m;
  const Index n = trial.size.n;
  const Index order = std::min(m, n);
  BatchTrial<T> batch(trial, m, n);
  const auto a = batch.add(m, n, pivots ? Role::General : Role::Dominant);
  const auto ipivs = batch.pivots(order);
  batch.describe({{"m", m}, {"n", n}}, lu_multiply_adds(m, n));

  const auto residual = [&] { return lu_residual(a.data.original(), a.data.result(), ipivs, pivots); };
  trial.time(
      [&] {
        pivots ? batched::getrf(trial.exec, a.form, ipivs, batch.infos)
               : batched::getrf_nopiv(trial.exec, a.form, batch.infos);
      },
      residual);
  trial.time_copy(a.data);
  // LAPACK has no LU without pivoting. On a dominant matrix its getrf searches, but finds nothing to swap.
  std::vector<int> rows(trial.options.lapack ? ipivs.size() : 0);
  batch.time_lapack([&](Index b) { lapack::getrf(a.data.on_host()[b], rows.data() + b * order); },
                    vendor::from_host(ipivs, rows.data()));
  trial.time_vendor(
      [&](auto peer) { return peer.getrf_batched(a.data.as_batch(), pivots ? ipivs.data() : nullptr); });
  batch.time_magma([&](auto magma, const int* orders) {
    return magma.getrf(a.data.as_batch(), pivots ? ipivs.data() : nullptr, orders);
  });
}

template <class T>
void run_inverse(Trial<T>& trial) {
  const Index n = trial.size.n;
  BatchTrial<T> batch(trial, n, n);
  const auto a = batch.add(n, n, Role::Triangular);  // as its own factors
  const auto ipivs = batch.pivots(n, true);
  batch.describe({{"n", n}}, 2 * volume(n, n, n) / 3);

  const auto residual = [&] { return getri_residual(a.data.original(), a.data.result(), ipivs); };
  trial.time([&] { batched::getri(trial.exec, a.form, ipivs, batch.infos); }, residual);
  trial.time_copy(a.data);
  const auto rows = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ipivs);
  std::vector<T> work(64 * n + 1);
  batch.time_lapack([&](Index b) { lapack::getri(a.data.on_host()[b], rows.data() + b * n, work); });
  trial.time_vendor([&](auto peer) { return peer.getri_batched(a.data.as_batch(), ipivs.data()); });
}

const bool added = add_routine("getrf_batched", "LU with partial pivoting of --batch matrices of m x n",
                               Routine::Shape::Batch, [](auto& trial) { run(trial, true); }) &&
                   add_routine("getrf_nopiv_batched", "LU without pivoting of --batch matrices of m x n",
                               Routine::Shape::Batch, [](auto& trial) { run(trial, false); }) &&
                   add_routine("getri_batched", "Inverses of order n from LU factors",
                               Routine::Shape::SquareBatch, [](auto& trial) { run_inverse(trial); });

}  // namespace
}  // namespace gabbro::tester::for_getrf_batched
