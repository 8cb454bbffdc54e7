#include "../batch_trial.hpp"

namespace gabbro::tester::for_gemm_batched {
namespace {

/// The batch for which op(A) is rows x cols.
template <class T>
auto add(BatchTrial<T>& batch, Op op, Index rows, Index cols) {
  return op == Op::NoTrans ? batch.add(rows, cols) : batch.add(cols, rows);
}

template <class T>
void run_gemm(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index m = trial.size.m, n = trial.size.n, k = trial.size.k;
  const T alpha = some_scalar<T>(0.75, -0.5);
  BatchTrial<T> batch(trial, m, n);
  const auto a = add(batch, o.op_a, m, k);
  const auto b = add(batch, o.op_b, k, n);
  const auto c = batch.add(m, n);
  batch.describe({{"m", m}, {"n", n}, {"k", k}}, volume(m, n, k), o.op_a, o.op_b);

  const auto residual = [&] {
    const auto left = whole(a.data.original()).with(o.op_a);
    const auto right = whole(b.data.original()).with(o.op_b);
    const auto x = right.signs();
    const auto product = left * (right * x);
    return scaled_residual<T>(whole(c.data.result()) * x, combine(alpha, product, 0.0, product), k,
                              left.norm() * right.reach());
  };
  const auto multiply = [&](const auto&... infos) {
    batched::gemm(trial.exec, o.op_a, o.op_b, alpha, a.form, b.form, 0, c.form, infos...);
  };
  trial.time([&] { batch.with_optional_infos(multiply); }, residual);
  trial.time_copy(c.data, (1 + volume(m + n, k) / std::max(volume(m, n), 1.0)) / 2);
  batch.time_lapack([&](Index e) {
    lapack::gemm(o.op_a, o.op_b, alpha, a.data.on_host()[e], b.data.on_host()[e], T(0), c.data.on_host()[e]);
  });
  trial.time_vendor([&](auto peer) {
    return peer.gemm_batched(o.op_a, o.op_b, alpha, a.data.on_device(), b.data.on_device(),
                             c.data.on_device());
  });
  batch.time_magma([&](auto magma, const int* orders) {
    return magma.gemm(o.op_a, o.op_b, alpha, a.data.as_batch(), b.data.as_batch(), c.data.as_batch(), orders);
  });
}

template <class T>
void run_herk(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const Op op = trial.options.op_a == Op::NoTrans ? Op::NoTrans : Op::ConjTrans;
  const Index n = trial.size.m, k = trial.size.k;
  const Real<T> alpha = 0.75, beta = -1.25;
  BatchTrial<T> batch(trial, n, n);
  const auto a = add(batch, op, n, k);
  const auto c = batch.add(n, n);
  batch.describe({{"n", n}, {"k", k}}, volume(n, n + 1, k) / 2, uplo, op);

  const auto residual = [&] {
    const auto left = whole(a.data.original()).with(op);
    const auto right = left.with(Op::ConjTrans);
    const auto old = symmetric(c.data.original(), uplo, true);
    const auto x = old.signs();
    return scaled_residual<T>(symmetric(c.data.result(), uplo, true) * x,
                              combine(alpha, left * (right * x), beta, old * x), k,
                              left.norm() * right.reach() + old.reach());
  };
  const auto update = [&](const auto&... infos) {
    batched::herk(trial.exec, uplo, op, alpha, a.form, beta, c.form, infos...);
  };
  trial.time([&] { batch.with_optional_infos(update); }, residual);
  trial.time_copy(c.data, 1 + volume(k) / volume(2, std::max<Index>(n, 1)));
  batch.time_lapack(
      [&](Index e) { lapack::herk(uplo, op, alpha, a.data.on_host()[e], beta, c.data.on_host()[e]); });
}

const bool added = add_routine("gemm_batched", "Products of m x k and k x n, with beta = 0",
                               Routine::Shape::Batch, [](auto& trial) { run_gemm(trial); }) &&
                   add_routine("herk_batched", "Hermitian rank-k updates, with sizes n,k",
                               Routine::Shape::Batch, [](auto& trial) { run_herk(trial); });

}  // namespace
}  // namespace gabbro::tester::for_gemm_batched
