#include "../batch_trial.hpp"

namespace gabbro::tester::for_trsm_batched {
namespace {

template <class T>
void run(Trial<T>& trial) {
  const Options& o = trial.options;
  const bool is_left = o.side == Side::Left;
  const Index m = is_left ? trial.size.m : o.nrhs.value_or(trial.size.m);
  const Index n = is_left ? o.nrhs.value_or(trial.size.n) : trial.size.n;
  const Index order = is_left ? m : n;
  const T alpha = some_scalar<T>(0.75, -0.5);
  if (o.variable && m != n) throw UsageError("--variable needs a square B");
  BatchTrial<T> batch(trial, order, order);
  const auto a = batch.add(order, order, Role::Triangular);
  const auto b = batch.add(m, n);
  batch.describe({{"m", m}, {"n", n}}, volume(m, n, order) / 2, o.side, o.uplo, o.op_a, o.diag);

  const auto solve = [&](const auto&... infos) {
    batched::trsm(trial.exec, o.side, o.uplo, o.op_a, o.diag, alpha, a.form, b.form, infos...);
  };
  trial.time([&] { batch.with_optional_infos(solve); },
             [&] { return trsm_residual(o, alpha, a.data, b.data); });
  trial.time_copy(a.data, 0.5 + volume(m, n) / std::max(volume(order, order), 1.0));
  batch.time_lapack([&](Index e) {
    lapack::trsm(o.side, o.uplo, o.op_a, o.diag, alpha, a.data.on_host()[e], b.data.on_host()[e]);
  });
  trial.time_vendor([&](auto peer) {
    return peer.trsm_batched(o.side, o.uplo, o.op_a, o.diag, alpha, a.data.as_batch(), b.data.as_batch());
  });
  batch.time_magma([&](auto magma, const int* orders) {
    return magma.trsm(o.side, o.uplo, o.op_a, o.diag, alpha, a.data.as_batch(), b.data.as_batch(), orders);
  });
}

const bool added = add_routine("trsm_batched", "Triangular solves, where each B is m x n",
                               Routine::Shape::Batch, [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_trsm_batched
