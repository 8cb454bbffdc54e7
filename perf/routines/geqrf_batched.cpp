#include "../batch_trial.hpp"
#include "../reflector_trial.hpp"

namespace gabbro::tester::for_geqrf_batched {
namespace {

template <class T>
void factor(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n);
  BatchTrial<T> batch(trial, m, n);
  const auto a = batch.add(m, n, Role::General);
  const Taus<T> taus("taus", batch.count, k);
  batch.describe({{"m", m}, {"n", n}}, qr_multiply_adds(m, n));

  trial.time(
      [&] {
        batch.with_optional_infos([&](auto... infos) { batched::geqrf(trial.exec, a.form, taus, infos...); });
      },
      [&] {
        return qr_residual(a.data.original(), Reflectors<T>{a.data.result(), detail::describe(taus)});
      });
  trial.time_copy(a.data);
  std::vector<T> tau(trial.options.lapack ? taus.size() : 0);
  batch.time_lapack(
      [&](Index b) { lapack::factor(detail::Factorization::QR, a.data.on_host()[b], tau.data() + b * k); },
      vendor::from_host(taus, tau.data()));
  trial.time_vendor([&](auto peer) { return peer.geqrf_batched(a.data.as_batch(), taus.data()); });
}

template <class T>
void solve(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
  const Op op = adjoint_or_not(trial.options.op_a);
  BatchTrial<T> batch(trial, m, n);
  const auto a = batch.add(m, n, Role::Dominant), b = batch.add(std::max(m, n), nrhs, Role::Plain, false);
  batch.describe({{"m", m}, {"n", n}, {"nrhs", nrhs}}, qr_multiply_adds(m, n) + 2 * volume(m, n, nrhs), op);

  trial.time(
      [&] { batched::gels(trial.exec, op, a.form, b.form, batch.infos); },
      [&] { return gels_residual(whole(a.data.original()).with(op), b.data.result(), b.data.original()); });
  trial.time_copy(a.data);
  batch.time_lapack([&](Index e) { lapack::gels(op, a.data.on_host()[e], b.data.on_host()[e]); });
}

const bool added = add_routine("geqrf_batched", "QR of --batch matrices of m x n", Routine::Shape::Batch,
                               [](auto& trial) { factor(trial); }) &&
                   add_routine("gels_batched", "Least squares or least norm of those, with op and --nrhs",
                               Routine::Shape::Batch, [](auto& trial) { solve(trial); });

}  // namespace
}  // namespace gabbro::tester::for_geqrf_batched
