#include "../reflector_trial.hpp"

namespace gabbro::tester::for_geqrf {
namespace {

using detail::Factorization;
constexpr auto qr = Factorization::QR, lq = Factorization::LQ, ql = Factorization::QL;

/// The matrix whose QR factorization this is: for LQ the adjoint.
template <class T>
Batch<T> turned(Factorization kind, const Batch<T>& a) {
  return kind == qr ? a : kind == lq ? a.with(Op::ConjTrans) : a.rows_reversed().cols_reversed();
}

template <class T>
Reflectors<T> reflectors(Factorization kind, const Batch<T>& a, const Tau<T>& tau) {
  return {turned(kind, a), kind == ql ? tau.first(tau.count()).cols_reversed() : tau.first(tau.count())};
}

template <class T>
void factor(Trial<T>& trial, Factorization kind) {
  const Index m = trial.size.m, n = trial.size.n;
  auto& a = trial.matrix(m, n, Role::General);
  Tau<T> tau(std::min(m, n));
  trial.describe({{"m", m}, {"n", n}}, qr_multiply_adds(m, n));

  const auto call = [&] {
    kind == qr   ? geqrf(trial.exec, a.view(), tau.view())
    : kind == lq ? gelqf(trial.exec, a.view(), tau.view())
                 : geqlf(trial.exec, a.view(), tau.view());
  };
  const auto residual = [&] {
    return qr_residual(turned(kind, a.original()), reflectors(kind, a.result(), tau));
  };
  Task<T> task{Verb::Geqrf, {&a}, call, residual};
  task.tau = decltype(task.tau)(tau.row.data(), tau.row.size());
  if (!time_where_asked(trial, task)) return;
  trial.time_lapack([&] { lapack::factor(kind, a.on_host(), tau.on_host.data()); }, tau.from_host());
  if (kind != qr) return;
  trial.time_vendor([&](auto peer) { return peer.geqrf(a.on_device(), tau.row.data()); });
  trial.time_magma([&](auto magma, auto form) { return magma.geqrf(form, a.on_device(), tau.row.data()); });
}

/// An operand that holds reflectors of this order from the start.
template <class T>
Operand<T>& factored(Trial<T>& trial, Factorization kind, Index order, const Tau<T>& tau) {
  auto& a = trial.matrix(kind == lq ? Op::Trans : Op::NoTrans, order, tau.count(), Role::General);
  detail::factor_orthogonal(detail::ContextFor(trial.exec), kind, a.original().first, tau.column());
  return a;
}

template <class T>
void generate(Trial<T>& trial, Factorization kind) {
  const Index order = std::max(trial.size.m, trial.size.n), k = std::min(trial.size.m, trial.size.n);
  Tau<T> tau(k);
  auto& a = factored(trial, kind, order, tau);
  trial.describe({{"order", order}, {"k", k}}, qr_multiply_adds(order, k));

  trial.time(
      [&] {
        kind == qr   ? orgqr(trial.exec, a.view(), tau.view())
        : kind == lq ? orglq(trial.exec, a.view(), tau.view())
                     : orgql(trial.exec, a.view(), tau.view());
      },
      [&] { return generated_residual(reflectors(kind, a.original(), tau), turned(kind, a.result())); });
  trial.time_lapack(
      [&, factors = tau.fetched()] { lapack::generate(kind, a.on_host(), factors, tau.count()); });
  if (kind == qr) trial.time_vendor([&](auto peer) { return peer.orgqr(a.on_device(), tau.row.data()); });
}

template <class T>
void apply(Trial<T>& trial, Factorization kind) {
  const Index m = trial.size.m, n = trial.size.n;
  const Side side = trial.options.side;
  const Op op = adjoint_or_not(trial.options.op_a);
  const Index order = side == Side::Left ? m : n, k = std::min(trial.size.k, order);
  Tau<T> tau(k);
  auto& a = factored(trial, kind, order, tau);
  auto& c = trial.matrix(m, n);
  trial.describe({{"m", m}, {"n", n}, {"k", k}}, volume(m + n - order, k, 2 * order - k), side, op);

  trial.time(
      [&] {
        if (kind == qr) ormqr(trial.exec, side, op, a.view(), tau.view(), c.view());
        if (kind == lq) ormlq(trial.exec, side, op, a.view(), tau.view(), c.view());
        if (kind == ql) ormql(trial.exec, side, op, a.view(), tau.view(), c.view());
      },
      [&] {
        const auto seen = kind == lq ? qr : kind;
        return applied_residual(reflectors(kind, a.original(), tau), side,
                                (op != Op::NoTrans) != (kind == lq), turned(seen, c.original()),
                                turned(seen, c.result()));
      });
  trial.time_lapack([&, factors = tau.fetched()] {
    lapack::apply(kind, side, op, a.on_host(), factors, tau.count(), c.on_host());
  });
  if (kind == qr)
    trial.time_vendor(
        [&](auto peer) { return peer.ormqr(side, op, a.on_device(), tau.row.data(), c.on_device()); });
}

template <class T>
void solve(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
  const Op op = adjoint_or_not(trial.options.op_a);
  auto& a = trial.matrix(m, n, Role::General);
  auto& b = trial.matrix(std::max(m, n), nrhs);
  const auto info = trial.info();
  trial.describe({{"m", m}, {"n", n}, {"nrhs", nrhs}}, qr_multiply_adds(m, n) + 2 * volume(m, n, nrhs), op);

  const auto call = [&] { gels(trial.exec, op, a.view(), b.view(), info); };
  const auto residual = [&] { return gels_residual(whole(a.original()).with(op), b.result(), b.original()); };
  if (!time_where_asked<T>(trial, {Verb::Gels, {&a, &b}, call, residual})) return;
  trial.time_lapack([&] { lapack::gels(op, a.on_host(), b.on_host()); });
}

bool add_routines(Factorization kind, const std::string& letters) {
  const auto any = Routine::Shape::Any;
  return add_routine(("ge" + letters + "f").c_str(), "Orthogonal factorization of m x n", any,
                     [=](auto& trial) { factor(trial, kind); }) &&
         add_routine(("org" + letters).c_str(), "The Q of that, with min(m, n) reflectors", any,
                     [=](auto& trial) { generate(trial, kind); }) &&
         add_routine(("orm" + letters).c_str(), "A Q of k reflectors times m x n, with side and op", any,
                     [=](auto& trial) { apply(trial, kind); });
}

const bool added = add_routines(qr, "qr") && add_routines(lq, "lq") && add_routines(ql, "ql") &&
                   add_routine("gels", "Least squares or least norm of m x n, with op and --nrhs",
                               Routine::Shape::Any, [](auto& trial) { solve(trial); });

}  // namespace
}  // namespace gabbro::tester::for_geqrf
