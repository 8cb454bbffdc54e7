#include "../routine.hpp"

namespace gabbro::tester::for_herk {
namespace {

/// herk or syrk. Either of -T and -C stands for the transposition that the routine has.
template <class T>
void run(Trial<T>& trial, bool is_hermitian) {
  const Uplo uplo = trial.options.uplo;
  const Op turn = is_hermitian && is_complex<T> ? Op::ConjTrans : Op::Trans;
  const Op op = trial.options.op_a == Op::NoTrans ? Op::NoTrans : turn;
  const Index n = trial.size.m;
  const Index k = trial.size.k;
  const Real<T> alpha = 0.75;
  const Real<T> beta = -1.25;
  auto& a = trial.matrix(op, n, k, Role::General);
  auto& c = trial.matrix(n, n);
  trial.describe({{"n", n}, {"k", k}}, volume(n, n + 1, k) / 2, uplo, op);

  const auto residual = [&] {
    const auto left = whole(a.original()).with(op);
    const auto right = left.with(turn);
    const auto given = symmetric(c.original(), uplo, is_hermitian);
    const auto p = given.signs();
    return scaled_residual<T>(symmetric(c.result(), uplo, is_hermitian) * p,
                              combine(alpha, left * (right * p), beta, given * p), k,
                              left.norm() * right.reach() + given.reach());
  };
  if (is_hermitian) {
    trial.time([&] { gabbro::herk(trial.exec, uplo, op, alpha, a.view(), beta, c.view()); }, residual);
    trial.time_lapack([&] { lapack::herk(uplo, op, alpha, a.on_host(), beta, c.on_host()); });
    trial.time_vendor(
        [&](auto peer) { return peer.herk(uplo, op, alpha, a.on_device(), beta, c.on_device()); });
  } else {
    trial.time([&] { gabbro::syrk(trial.exec, uplo, op, alpha, a.view(), beta, c.view()); }, residual);
    trial.time_lapack([&] { lapack::syrk(uplo, op, T(alpha), a.on_host(), T(beta), c.on_host()); });
    trial.time_vendor(
        [&](auto peer) { return peer.syrk(uplo, op, alpha, a.on_device(), beta, c.on_device()); });
  }
}

const bool added = add_routine("herk", "Hermitian rank-k update; the size is n[,k]", Routine::Shape::Any,
                               [](auto& trial) { run(trial, true); }) &&
                   add_routine("syrk", "Symmetric rank-k update; the size is n[,k]", Routine::Shape::Any,
                               [](auto& trial) { run(trial, false); });

}  // namespace
}  // namespace gabbro::tester::for_herk
