#include "../routine.hpp"

namespace gabbro::tester::for_gesv {
namespace {

/// The pivots of one matrix, on the device and on the host.
struct Pivots {
  PivotRows rows;
  decltype(Kokkos::create_mirror_view(Kokkos::HostSpace(), rows)) on_host =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rows);

  Pivots(Index steps, bool swaps) : rows(make_pivots(1, steps, swaps, Sizes())) {}
  auto view() const { return Kokkos::subview(rows, 0, Kokkos::ALL); }
};

template <class T>
void factor(Trial<T>& trial, bool pivots) {
  const Index m = trial.size.m, n = trial.size.n, order = std::min(m, n);
  auto& a = trial.matrix(m, n, pivots ? Role::General : Role::Dominant);
  const Pivots ipiv(order, false);
  const auto info = trial.info();
  trial.describe({{"m", m}, {"n", n}}, lu_multiply_adds(m, n));

  const auto call = [&] {
    pivots ? getrf(trial.exec, a.view(), ipiv.view(), info) : getrf_nopiv(trial.exec, a.view(), info);
  };
  const auto residual = [&] { return lu_residual(a.original(), a.result(), ipiv.rows, pivots); };
  if (!time_where_asked<T>(trial, {Verb::Getrf, {&a}, call, residual, T(1), T(0), ipiv.rows})) return;
  trial.time_lapack([&] { return lapack::getrf(a.on_host(), ipiv.on_host.data()); },
                    vendor::from_host(ipiv.rows, ipiv.on_host.data()));
  trial.time_vendor(
      [&](auto peer) { return peer.getrf(a.on_device(), pivots ? ipiv.rows.data() : nullptr); });
  if (pivots)
    trial.time_magma(
        [&](auto magma, auto form) { return magma.getrf(form, a.on_device(), ipiv.rows.data()); });
}

enum class Solver { Gesv, Getrs, GetrsNopiv };

template <class T>
void solve(Trial<T>& trial, Solver solver) {
  const Index n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
  const bool factors = solver == Solver::Gesv;
  const Op op = factors ? Op::NoTrans : trial.options.op_a;
  auto& a = trial.matrix(n, n, factors ? Role::General : Role::Triangular);
  auto& b = trial.matrix(n, nrhs);
  const Pivots ipiv(n, solver == Solver::Getrs);
  const auto info = trial.info();
  trial.describe({{"n", n}, {"nrhs", nrhs}}, volume(n, n, nrhs) + (factors ? volume(n, n, n) / 3 : 0), op);

  const auto call = [&] {
    if (factors) return gesv(trial.exec, a.view(), ipiv.view(), b.view(), info);
    solver == Solver::Getrs ? getrs(trial.exec, op, a.view(), ipiv.view(), b.view())
                            : getrs_nopiv(trial.exec, op, a.view(), b.view());
  };
  const auto residual = [&] {
    return factors ? system_residual(whole(a.original()), b, n * n)
                   : getrs_residual(op, a.original(), ipiv.rows, b);
  };
  if (!time_where_asked<T>(trial, {Verb::Gesv, {&a, &b}, call, residual, T(1), T(0), ipiv.rows})) return;
  if (factors && nrhs > 1) {
    trial.time_peer("apart", [&] {
      getrf(trial.exec, a.view(), ipiv.view(), info), getrs(trial.exec, op, a.view(), ipiv.view(), b.view());
    });
  }
  trial.time_lapack([&] {
    if (!factors || lapack::getrf(a.on_host(), ipiv.on_host.data()) == 0)
      lapack::getrs(op, a.on_host(), ipiv.on_host.data(), b.on_host());
  });
  trial.time_vendor([&](auto peer) {
    return factors ? peer.gesv(a.on_device(), ipiv.rows.data(), b.on_device())
                   : vendor::Checked{peer.getrs(op, a.on_device(), ipiv.rows.data(), b.on_device())};
  });
}

template <class T>
void invert(Trial<T>& trial) {
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::Triangular);  // as its own factors
  const Pivots ipiv(n, true);
  const auto info = trial.info();
  trial.describe({{"n", n}}, 2 * volume(n, n, n) / 3);

  trial.time([&] { getri(trial.exec, a.view(), ipiv.view(), info); },
             [&] { return getri_residual(a.original(), a.result(), ipiv.rows); });
  std::vector<T> work(64 * n + 1);
  trial.time_lapack([&] { lapack::getri(a.on_host(), ipiv.on_host.data(), work); });
}

template <class T>
void swap(Trial<T>& trial) {
  const Index m = trial.size.m;
  auto& a = trial.matrix(m, trial.size.n);
  const Pivots ipiv(m, true);
  trial.describe({{"m", m}, {"n", trial.size.n}}, 0);

  trial.time([&] { laswp(trial.exec, a.view(), 1, m, ipiv.view()); },
             [&] {
               const auto given = whole(a.original());
               const auto p = given.signs();
               return scaled_residual<T>(whole(a.result()) * p, swapped(given * p, ipiv.rows), 1,
                                         given.reach());
             });
  trial.time_copy(a);
}

using Shape = Routine::Shape;
const bool added =
    add_routine("getrf", "LU with partial pivoting of m x n", Shape::Any,
                [](auto& trial) { factor(trial, true); }) &&
    add_routine("getrf_nopiv", "LU without pivoting of m x n", Shape::Any,
                [](auto& trial) { factor(trial, false); }) &&
    add_routine("gesv", "General solve of order n, with --nrhs", Shape::Square,
                [](auto& trial) { solve(trial, Solver::Gesv); }) &&
    add_routine("getrs", "The same from LU factors", Shape::Square,
                [](auto& trial) { solve(trial, Solver::Getrs); }) &&
    add_routine("getrs_nopiv", "The same without pivoting", Shape::Square,
                [](auto& trial) { solve(trial, Solver::GetrsNopiv); }) &&
    add_routine("getri", "Inverse of order n from LU factors", Shape::Square,
                [](auto& trial) { invert(trial); }) &&
    add_routine("laswp", "Random swaps of all rows of m x n", Shape::Any, [](auto& trial) { swap(trial); });

}  // namespace
}  // namespace gabbro::tester::for_gesv
