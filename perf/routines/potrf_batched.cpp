#include "../batch_trial.hpp"

namespace gabbro::tester::for_potrf_batched {
namespace {

/// potrf, posv, or potrs on factors that are given.
template <class T>
void run(Trial<T>& trial, bool factors, bool solves) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  const Index nrhs = solves ? trial.options.nrhs.value_or(1) : 0;
  BatchTrial<T> batch(trial, n, n);
  const auto a = batch.add(n, n, Role::PositiveDefinite);  // or, in one triangle, a factor
  const auto b = batch.add(n, nrhs, Role::Plain, false);
  batch.describe({{"n", n}, {"nrhs", nrhs}}, volume(n, n, nrhs) + (factors ? volume(n, n + 1, n + 2) / 6 : 0),
                 uplo);

  const auto residual = [&] {
    const auto given = symmetric(a.data.original(), uplo, true);
    const auto l = triangle(solves ? a.data.original() : a.data.result(), uplo)
                       .with(uplo == Uplo::Lower ? Op::NoTrans : Op::ConjTrans);
    const auto lh = l.with(Op::ConjTrans);
    const auto x = whole(b.data.result());
    const auto p = solves ? x.signs() : given.signs();
    if (!solves) return scaled_residual<T>(l * (lh * p), given * p, n, given.norm());
    return scaled_residual<T>(factors ? given * (x * p) : l * (lh * (x * p)), whole(b.data.original()) * p, n,
                              factors ? given.norm() * x.reach() : l.norm() * (lh.norm() * x.reach()));
  };
  trial.time(
      [&] {
        if (!solves) return batched::potrf(trial.exec, uplo, a.form, batch.infos);
        if (factors) return batched::posv(trial.exec, uplo, a.form, b.form, batch.infos);
        batch.with_optional_infos(
            [&](const auto&... infos) { batched::potrs(trial.exec, uplo, a.form, b.form, infos...); });
      },
      residual);
  trial.time_copy(a.data, (factors ? 1 : 0.5) + volume(nrhs) / volume(std::max<Index>(n, 1)));
  batch.time_lapack([&](Index e) {
    if ((!factors || lapack::potrf(uplo, a.data.on_host()[e]) == 0) && solves)
      lapack::potrs(uplo, a.data.on_host()[e], b.data.on_host()[e]);
  });
  trial.time_vendor([&](auto peer) {
    if (!solves) return peer.potrf_batched(uplo, a.data.as_batch());
    const auto second = peer.potrs_batched(uplo, a.data.as_batch(), b.data.as_batch());
    return factors ? vendor::both(peer.potrf_batched(uplo, a.data.as_batch()), second)
                   : vendor::Checked{second};
  });
  if (!solves)
    batch.time_magma(
        [&](auto magma, const int* orders) { return magma.potrf(uplo, a.data.as_batch(), orders); });
}

const bool added = add_routine("potrf_batched", "Cholesky factorization of --batch matrices of order n",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, true, false); }) &&
                   add_routine("posv_batched", "Positive definite solves of order n, with --nrhs",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, true, true); }) &&
                   add_routine("potrs_batched", "The same from Cholesky factors", Routine::Shape::SquareBatch,
                               [](auto& trial) { run(trial, false, true); });

}  // namespace
}  // namespace gabbro::tester::for_potrf_batched
