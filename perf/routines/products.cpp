// The products beside gemm and herk, and trsv.
#include "../routine.hpp"

namespace gabbro::tester::for_products {
namespace {

/// On the right side, the transposed equation is checked.
Op turn_of(const Options& o) { return o.side == Side::Left ? Op::NoTrans : Op::Trans; }

/// Of C := alpha A B + beta C.
template <class T>
double product_residual(T alpha, const Meaning<T>& a, const Meaning<T>& b, T beta, const Operand<T>& c,
                        Op turn) {
  const auto given = whole(c.original()).with(turn);
  const auto p = given.signs();
  return scaled_residual<T>(whole(c.result()).with(turn) * p, combine(alpha, a * (b * p), beta, given * p),
                            a.batch.first.cols, a.norm() * b.reach() + (beta == T(0) ? 0 : given.reach()));
}

template <class T>
void by_vector(Trial<T>& trial) {
  const Op op = trial.options.op_a;
  const T alpha = some_scalar<T>(0.75, -0.5), beta = some_scalar<T>(-1.25, 0.25);
  auto& a = trial.matrix(op, trial.size.m, trial.size.n, Role::General);
  auto& x = trial.matrix(trial.size.n, 1);
  auto& y = trial.matrix(trial.size.m, 1);
  trial.describe({{"m", trial.size.m}, {"n", trial.size.n}}, volume(trial.size.m, trial.size.n), op);

  trial.time([&] { gemv(trial.exec, op, alpha, a.view(), x.vector(), beta, y.vector()); },
             [&] {
               return product_residual(alpha, whole(a.original()).with(op), whole(x.original()), beta, y,
                                       Op::NoTrans);
             });
  trial.time_copy(a, 0.5);
  trial.time_vendor(
      [&](auto peer) { return peer.gemv(op, alpha, a.on_device(), x.on_device(), beta, y.on_device()); });
}

template <class T>
void solve_vector(Trial<T>& trial) {
  Options o = trial.options;
  o.side = Side::Left;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::Triangular);
  auto& x = trial.matrix(n, 1);
  trial.describe({{"n", n}}, volume(n, n) / 2, o.uplo, o.op_a, o.diag);

  trial.time([&] { trsv(trial.exec, o.uplo, o.op_a, o.diag, a.view(), x.vector()); },
             [&] { return trsm_residual(o, T(1), a, x); });
  trial.time_lapack([&] { lapack::trsv(o.uplo, o.op_a, o.diag, a.on_host(), x.on_host()); });
  trial.time_vendor(
      [&](auto peer) { return peer.trsv(o.uplo, o.op_a, o.diag, a.on_device(), x.on_device()); });
  trial.time_copy(a, 0.25);  // It reads half of A, and writes none.
}

template <class T>
void by_triangle(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index m = trial.size.m, n = trial.size.n, order = o.side == Side::Left ? m : n;
  const T alpha = some_scalar<T>(0.75, -0.5);
  auto& a = trial.matrix(order, order, Role::General);
  auto& b = trial.matrix(m, n);
  trial.describe({{"m", m}, {"n", n}}, volume(m, n, order) / 2, o.side, o.uplo, o.op_a, o.diag);

  trial.time([&] { trmm(trial.exec, o.side, o.uplo, o.op_a, o.diag, alpha, a.view(), b.view()); },
             [&] {
               return product_residual(alpha,
                                       triangle(a.original(), o.uplo, o.diag).with(o.op_a).with(turn_of(o)),
                                       whole(b.original()).with(turn_of(o)), T(0), b, turn_of(o));
             });
  trial.time_lapack([&] { lapack::trmm(o.side, o.uplo, o.op_a, o.diag, alpha, a.on_host(), b.on_host()); });
}

template <class T>
void by_symmetric(Trial<T>& trial, bool is_hermitian) {
  const Options& o = trial.options;
  const Index m = trial.size.m, n = trial.size.n, order = o.side == Side::Left ? m : n;
  const T alpha = some_scalar<T>(0.75, -0.5), beta = some_scalar<T>(-1.25, 0.25);
  auto& a = trial.matrix(order, order, Role::General);
  auto& b = trial.matrix(m, n);
  auto& c = trial.matrix(m, n);
  trial.describe({{"m", m}, {"n", n}}, volume(m, n, order), o.side, o.uplo);

  trial.time(
      [&] {
        is_hermitian ? hemm(trial.exec, o.side, o.uplo, alpha, a.view(), b.view(), beta, c.view())
                     : symm(trial.exec, o.side, o.uplo, alpha, a.view(), b.view(), beta, c.view());
      },
      [&] {
        return product_residual(alpha, symmetric(a.original(), o.uplo, is_hermitian).with(turn_of(o)),
                                whole(b.original()).with(turn_of(o)), beta, c, turn_of(o));
      });
}

/// Either of -T and -C stands for the transposition that the routine has.
template <class T>
void rank_two(Trial<T>& trial, bool is_hermitian) {
  const Uplo uplo = trial.options.uplo;
  const Op turn = is_hermitian && is_complex<T> ? Op::ConjTrans : Op::Trans;
  const Op op = trial.options.op_a == Op::NoTrans ? Op::NoTrans : turn;
  const Index n = trial.size.m, k = trial.size.k;
  const T alpha = some_scalar<T>(0.75, -0.5);
  const Real<T> beta = -1.25;
  auto& a = trial.matrix(op, n, k, Role::General);
  auto& b = trial.matrix(op, n, k);
  auto& c = trial.matrix(n, n);
  trial.describe({{"n", n}, {"k", k}}, volume(n, n + 1, k), uplo, op);

  const auto residual = [&] {
    const auto x = whole(a.original()).with(op), y = whole(b.original()).with(op);
    const auto given = symmetric(c.original(), uplo, is_hermitian);
    const auto p = given.signs();
    const auto update = combine(alpha, x * (y.with(turn) * p), detail::conjugate_if(is_hermitian, alpha),
                                y * (x.with(turn) * p));
    return scaled_residual<T>(symmetric(c.result(), uplo, is_hermitian) * p,
                              combine(1.0, update, beta, given * p), 2 * k,
                              x.norm() * y.with(turn).reach() + given.reach());
  };
  trial.time(
      [&] {
        is_hermitian ? her2k(trial.exec, uplo, op, alpha, a.view(), b.view(), beta, c.view())
                     : syr2k(trial.exec, uplo, op, alpha, a.view(), b.view(), beta, c.view());
      },
      residual);
}

using Shape = Routine::Shape;
const bool added =
    add_routine("gemv", "Product of m x n and a vector", Shape::Any, [](auto& trial) { by_vector(trial); }) &&
    add_routine("trsv", "Triangular solve of order n with a vector", Shape::Square,
                [](auto& trial) { solve_vector(trial); }) &&
    add_routine("trmm", "Triangular product, where B is m x n", Shape::Any,
                [](auto& trial) { by_triangle(trial); }) &&
    add_routine("hemm", "Hermitian product, where B is m x n", Shape::Any,
                [](auto& trial) { by_symmetric(trial, true); }) &&
    add_routine("symm", "Symmetric product, where B is m x n", Shape::Any,
                [](auto& trial) { by_symmetric(trial, false); }) &&
    add_routine("her2k", "Hermitian rank-2k update; the size is n[,k]", Shape::Any,
                [](auto& trial) { rank_two(trial, true); }) &&
    add_routine("syr2k", "Symmetric rank-2k update; the size is n[,k]", Shape::Any,
                [](auto& trial) { rank_two(trial, false); });

}  // namespace
}  // namespace gabbro::tester::for_products
