#include "../batch_trial.hpp"

namespace gabbro::tester::for_gesv_batched {
namespace {

/// gesv, or getrs on factors that are given.
template <class T>
void run(Trial<T>& trial, bool factors, bool pivots) {
  const Index n = trial.size.n;
  const Index nrhs = trial.options.nrhs.value_or(1);
  const Op op = factors ? Op::NoTrans : trial.options.op_a;
  BatchTrial<T> batch(trial, n, n);
  const auto a = batch.add(n, n, !factors ? Role::Triangular : pivots ? Role::General : Role::Dominant);
  const auto b = batch.add(n, nrhs, Role::Plain, false);
  const auto ipivs = batch.pivots(n, pivots && !factors);
  batch.describe({{"n", n}, {"nrhs", nrhs}}, volume(n, n, nrhs) + (factors ? volume(n, n, n) / 3 : 0), op);

  const auto residual = [&] {
    return factors ? system_residual(whole(a.data.original()), b.data, pivots ? n * n : n)
                   : getrs_residual(op, a.data.original(), ipivs, b.data);
  };
  const auto solve = [&](const auto&... infos) {
    pivots ? batched::getrs(trial.exec, op, a.form, ipivs, b.form, infos...)
           : batched::getrs_nopiv(trial.exec, op, a.form, b.form, infos...);
  };
  trial.time(
      [&] {
        if (!factors) return batch.with_optional_infos(solve);
        pivots ? batched::gesv(trial.exec, a.form, ipivs, b.form, batch.infos)
               : batched::gesv_nopiv(trial.exec, a.form, b.form, batch.infos);
      },
      residual);
  trial.time_copy(a.data, (factors ? 1 : 0.5) + volume(nrhs) / volume(std::max<Index>(n, 1)));
  const auto rows = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ipivs);
  batch.time_lapack([&](Index e) {
    if (!factors || lapack::getrf(a.data.on_host()[e], rows.data() + e * n) == 0)
      lapack::getrs(op, a.data.on_host()[e], rows.data() + e * n, b.data.on_host()[e]);
  });
  trial.time_vendor([&](auto peer) {
    const auto second = peer.getrs_batched(op, a.data.as_batch(), ipivs.data(), b.data.as_batch());
    return factors
               ? vendor::both(peer.getrf_batched(a.data.as_batch(), pivots ? ipivs.data() : nullptr), second)
               : vendor::Checked{second};
  });
  if (!factors) return;
  batch.time_magma([&](auto magma, const int* orders) {
    return magma.gesv(a.data.as_batch(), pivots ? ipivs.data() : nullptr, b.data.as_batch(), orders);
  });
}

const bool added = add_routine("gesv_batched", "General solves of order n, with --nrhs",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, true, true); }) &&
                   add_routine("gesv_nopiv_batched", "The same without pivoting", Routine::Shape::SquareBatch,
                               [](auto& trial) { run(trial, true, false); }) &&
                   add_routine("getrs_batched", "Solves of order n from LU factors, with --nrhs",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, false, true); }) &&
                   add_routine("getrs_nopiv_batched", "The same without pivoting",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, false, false); });

}  // namespace
}  // namespace gabbro::tester::for_gesv_batched
