#include "../reflector_trial.hpp"

namespace gabbro::tester::for_reductions {
namespace {

/// The elements that are read by the products of a vector with each trailing block of m x n.
double trailing_elements(Index m, Index n) { return lu_multiply_adds(m, n); }

enum class Use { Reduce, Generate, Apply };

template <class T>
void hessenberg(Trial<T>& trial, Use use) {
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::General);
  Tau<T> tau(n - 1);
  if (use != Use::Reduce)
    detail::gehrd(detail::ContextFor(trial.exec), 0, n, a.original().first, tau.column());
  const Reflectors<T> q{use == Use::Reduce ? a.result() : a.original(), tau.first(n - 1), 1};
  const int order = static_cast<int>(n);

  if (use == Use::Reduce) {
    trial.describe({{"n", n}}, 5 * volume(n, n, n) / 3);
    trial.time([&] { gehrd(trial.exec, 1, n, a.view(), tau.view()); },
               [&] {
                 const auto given = whole(a.original());
                 const auto x = given.signs();
                 const auto product = q.times(band_times(a.result(), -n, 1, q.times(x, true)));
                 return std::max(scaled_residual<T>(product, given * x, n, given.norm()), q.orthogonality());
               });
    trial.time_copy(a, static_cast<double>(n) / 6);
    trial.time_lapack([&] { lapack::gehrd(1, order, a.on_host(), tau.on_host.data()); }, tau.from_host());
  } else if (use == Use::Generate) {
    trial.describe({{"n", n}}, qr_multiply_adds(n, n));
    trial.time([&] { orghr(trial.exec, 1, n, a.view(), tau.view()); },
               [&] { return generated_residual(q, a.result()); });
    trial.time_lapack([&, factors = tau.fetched()] { lapack::orghr(1, order, a.on_host(), factors); });
  } else {
    const Side side = trial.options.side;
    const Op op = adjoint_or_not(trial.options.op_a);
    auto& c = trial.matrix(n, n);
    trial.describe({{"n", n}}, volume(n, n, n), side, op);
    trial.time([&] { ormhr(trial.exec, side, op, 1, n, a.view(), tau.view(), c.view()); },
               [&] { return applied_residual(q, side, op != Op::NoTrans, c.original(), c.result()); });
  }
}

/// With -U, the routines that use the reduction take its P.
template <class T>
void bidiagonal(Trial<T>& trial, Use use) {
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n), is_wide = m < n ? 1 : 0;
  auto& a = trial.matrix(m, n, Role::General);
  Tau<T> tauq(k), taup(k);
  Tau<Real<T>> d(k), e(k);
  if (use != Use::Reduce)
    detail::gebrd(detail::ContextFor(trial.exec), a.original().first, d.column(), e.column(), tauq.column(),
                  taup.column());
  const auto& stored = use == Use::Reduce ? a.result() : a.original();
  const Reflectors<T> q{stored, tauq.first(k - is_wide), is_wide};
  const Reflectors<T> p{stored.with(Op::ConjTrans), taup.first(k - 1 + is_wide), 1 - is_wide};
  const bool is_p = trial.options.uplo == Uplo::Upper;
  const auto vect = is_p ? Vect::P : Vect::Q;
  const auto tau = is_p ? taup.view() : tauq.view();

  if (use == Use::Reduce) {
    trial.describe({{"m", m}, {"n", n}}, 4 * trailing_elements(m, n));
    trial.time([&] { gebrd(trial.exec, a.view(), d.view(), e.view(), tauq.view(), taup.view()); },
               [&] {
                 const auto given = whole(a.original());
                 const auto x = given.signs();
                 const auto product = q.times(band_times(stored, is_wide - 1, is_wide, p.times(x, true)));
                 return std::max({scaled_residual<T>(product, given * x, m + n, given.norm()),
                                  q.orthogonality(), p.orthogonality()});
               });
    trial.time_copy(a, trailing_elements(m, n) / std::max(volume(m, n), 1.0));
    trial.time_lapack(
        [&] {
          lapack::gebrd(a.on_host(), d.on_host.data(), e.on_host.data(), tauq.on_host.data(),
                        taup.on_host.data());
        },
        vendor::both(tauq.from_host(), taup.from_host()));
    trial.time_vendor([&](auto peer) {
      return peer.gebrd(a.on_device(), d.row.data(), e.row.data(), tauq.row.data(), taup.row.data());
    });
  } else if (use == Use::Generate) {
    trial.describe({{"m", m}, {"n", n}}, qr_multiply_adds(is_p ? n : m, k), trial.options.uplo);
    const auto part = Kokkos::subview(a.view(), std::pair<Index, Index>(0, is_p ? k : m),
                                      std::pair<Index, Index>(0, is_p ? n : k));
    trial.time([&] { orgbr(trial.exec, vect, is_p ? m : n, part, tau); },
               [&] {
                 const auto made = is_p ? a.result().with(Op::ConjTrans) : a.result();
                 return generated_residual(is_p ? p : q, made.block(0, 0, made.first.rows, k));
               });
  } else {
    const Side side = trial.options.side;
    const Op op = adjoint_or_not(trial.options.op_a);
    const Index order = is_p ? n : m;
    auto& c = trial.matrix(side == Side::Left ? Op::NoTrans : Op::Trans, order, trial.size.k);
    trial.describe({{"m", m}, {"n", n}, {"k", trial.size.k}}, volume(trial.size.k, k, 2 * order - k),
                   trial.options.uplo, side, op);
    trial.time(
        [&] { ormbr(trial.exec, vect, side, op, a.view(), tau, c.view()); },
        [&] { return applied_residual(is_p ? p : q, side, op != Op::NoTrans, c.original(), c.result()); });
  }
}

using Shape = Routine::Shape;
const bool added = add_routine("gehrd", "Hessenberg reduction of order n", Shape::Square,
                               [](auto& trial) { hessenberg(trial, Use::Reduce); }) &&
                   add_routine("orghr", "The Q of that", Shape::Square,
                               [](auto& trial) { hessenberg(trial, Use::Generate); }) &&
                   add_routine("ormhr", "That Q times a square, with side and op", Shape::Square,
                               [](auto& trial) { hessenberg(trial, Use::Apply); }) &&
                   add_routine("gebrd", "Bidiagonal reduction of m x n", Shape::Any,
                               [](auto& trial) { bidiagonal(trial, Use::Reduce); }) &&
                   add_routine("orgbr", "The Q of that, or with -U its P", Shape::Any,
                               [](auto& trial) { bidiagonal(trial, Use::Generate); }) &&
                   add_routine("ormbr", "Either times k vectors, with side and op", Shape::Any,
                               [](auto& trial) { bidiagonal(trial, Use::Apply); });

}  // namespace
}  // namespace gabbro::tester::for_reductions
