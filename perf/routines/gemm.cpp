#include "../routine.hpp"

namespace gabbro::tester::for_gemm {
namespace {

template <class T>
void run(Trial<T>& trial) {
  const Op op_a = trial.options.op_a;
  const Op op_b = trial.options.op_b;
  const Size size = trial.size;
  const T alpha = some_scalar<T>(0.75, -0.5);
  const T beta = some_scalar<T>(-1.25, 0.25);
  auto& a = trial.matrix(op_a, size.m, size.k, Role::General);
  auto& b = trial.matrix(op_b, size.k, size.n);
  auto& c = trial.matrix(size.m, size.n);
  trial.describe({{"m", size.m}, {"n", size.n}, {"k", size.k}}, volume(size.m, size.n, size.k), op_a, op_b);

  const auto residual = [&] {
    const auto left = whole(a.original()).with(op_a);
    const auto right = whole(b.original()).with(op_b);
    const auto given = whole(c.original());
    const auto p = given.signs();
    return scaled_residual<T>(whole(c.result()) * p, combine(alpha, left * (right * p), beta, given * p),
                              size.k, left.norm() * right.reach() + given.reach());
  };
  const auto call = [&] { gabbro::gemm(trial.exec, op_a, op_b, alpha, a.view(), b.view(), beta, c.view()); };
  if (!time_where_asked<T>(trial, {Verb::Gemm, {&a, &b, &c}, call, residual, alpha, beta})) return;
  trial.time_lapack([&] { lapack::gemm(op_a, op_b, alpha, a.on_host(), b.on_host(), beta, c.on_host()); });
  trial.time_vendor([&](auto peer) {
    return peer.gemm(op_a, op_b, alpha, a.on_device(), b.on_device(), beta, c.on_device());
  });
}

const bool added =
    add_routine("gemm", "Product of m x k and k x n", Routine::Shape::Any, [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_gemm
