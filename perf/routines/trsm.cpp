#include "../routine.hpp"

namespace gabbro::tester::for_trsm {
namespace {

template <class T>
void run(Trial<T>& trial) {
  const Options& o = trial.options;
  const bool is_left = o.side == Side::Left;
  const Index m = is_left ? trial.size.m : o.nrhs.value_or(trial.size.m);
  const Index n = is_left ? o.nrhs.value_or(trial.size.n) : trial.size.n;
  const Index order = is_left ? m : n;
  const T alpha = some_scalar<T>(0.75, -0.5);
  auto& a = trial.matrix(order, order, Role::Triangular);
  auto& b = trial.matrix(m, n);
  trial.describe({{"m", m}, {"n", n}}, volume(m, n, order) / 2, o.side, o.uplo, o.op_a, o.diag);

  const auto call = [&] {
    gabbro::trsm(trial.exec, o.side, o.uplo, o.op_a, o.diag, alpha, a.view(), b.view());
  };
  const auto residual = [&] { return trsm_residual(o, alpha, a, b); };
  if (!time_where_asked<T>(trial, {Verb::Trsm, {&a, &b}, call, residual, alpha})) return;
  trial.time_lapack([&] { lapack::trsm(o.side, o.uplo, o.op_a, o.diag, alpha, a.on_host(), b.on_host()); });
  trial.time_vendor([&](auto peer) {
    return peer.trsm(o.side, o.uplo, o.op_a, o.diag, alpha, a.on_device(), b.on_device());
  });
  trial.time_magma([&](auto magma, auto form) {
    return magma.trsm(form, o.side, o.uplo, o.op_a, o.diag, alpha, a.on_device(), b.on_device());
  });
}

const bool added = add_routine("trsm", "Triangular solve, where B is m x n", Routine::Shape::Any,
                               [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_trsm
