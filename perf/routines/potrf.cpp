#include "../routine.hpp"

namespace gabbro::tester::for_potrf {
namespace {

template <class T>
void run(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::PositiveDefinite);
  const auto info = trial.info();
  trial.describe({{"n", n}}, volume(n, n + 1, n + 2) / 6, uplo);

  const auto residual = [&] {
    const auto given = symmetric(a.original(), uplo, true);
    const auto l = cholesky_factor(a.result(), uplo);
    const auto x = given.signs();
    return scaled_residual<T>(l * (l.with(Op::ConjTrans) * x), given * x, n, given.norm());
  };
  const auto call = [&] { gabbro::potrf(trial.exec, uplo, a.view(), info); };
  if (!time_where_asked<T>(trial, {Verb::Potrf, {&a}, call, residual})) return;
  trial.time_lapack([&] { return lapack::potrf(uplo, a.on_host()); });
  trial.time_vendor([&](auto peer) { return peer.potrf(uplo, a.on_device()); });
  trial.time_magma([&](auto magma, auto form) { return magma.potrf(form, uplo, a.on_device()); });
}

const bool added = add_routine("potrf", "Cholesky factorization of order n", Routine::Shape::Square,
                               [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_potrf
