#include "../routine.hpp"

namespace gabbro::tester::for_posv {
namespace {

/// posv, or potrs on a factor that is given.
template <class T>
void run(Trial<T>& trial, bool factors) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  const Index nrhs = trial.options.nrhs.value_or(1);
  auto& a = trial.matrix(n, n, Role::PositiveDefinite);  // or, in one triangle, a factor
  auto& b = trial.matrix(n, nrhs);
  const auto info = trial.info();
  trial.describe({{"n", n}, {"nrhs", nrhs}}, volume(n, n, nrhs) + (factors ? volume(n, n + 1, n + 2) / 6 : 0),
                 uplo);

  const auto residual = [&] {
    const auto given = symmetric(a.original(), uplo, true);
    const auto l = cholesky_factor(a.original(), uplo);
    const auto lh = l.with(Op::ConjTrans);
    const auto x = whole(b.result());
    const auto p = x.signs();
    return scaled_residual<T>(factors ? given * (x * p) : l * (lh * (x * p)), whole(b.original()) * p, n,
                              factors ? given.norm() * x.reach() : l.norm() * (lh.norm() * x.reach()));
  };
  const auto call = [&] {
    factors ? gabbro::posv(trial.exec, uplo, a.view(), b.view(), info)
            : gabbro::potrs(trial.exec, uplo, a.view(), b.view());
  };
  if (!time_where_asked<T>(trial, {factors ? Verb::Posv : Verb::Potrs, {&a, &b}, call, residual})) return;
  if (factors && nrhs > 1) {
    trial.time_peer("apart", [&] {
      potrf(trial.exec, uplo, a.view(), info), potrs(trial.exec, uplo, a.view(), b.view());
    });
  }
  trial.time_lapack([&] {
    if (!factors || lapack::potrf(uplo, a.on_host()) == 0) lapack::potrs(uplo, a.on_host(), b.on_host());
  });
  trial.time_vendor([&](auto peer) {
    const auto solve = peer.potrs(uplo, a.on_device(), b.on_device());
    return factors ? vendor::both(peer.potrf(uplo, a.on_device()), solve) : vendor::Checked{solve};
  });
}

const bool added = add_routine("posv", "Positive definite solve of order n, with --nrhs",
                               Routine::Shape::Square, [](auto& trial) { run(trial, true); }) &&
                   add_routine("potrs", "The same from a Cholesky factor", Routine::Shape::Square,
                               [](auto& trial) { run(trial, false); });

}  // namespace
}  // namespace gabbro::tester::for_posv
