#include "../routine.hpp"

namespace gabbro::tester::for_sysv {
namespace {

enum class Part { Factor, Solve, Both };

/// Whichever part is timed, the check is of the solution.
template <class T>
void run(Trial<T>& trial, bool is_hermitian, Part part) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n, nrhs = part == Part::Factor ? 1 : trial.options.nrhs.value_or(1);
  auto& a = trial.matrix(n, n, Role::General);
  auto& b = trial.matrix(n, nrhs);
  const Sizes ipiv("ipiv", n);
  const auto info = trial.info();
  trial.describe(
      {{"n", n}, {"nrhs", nrhs}},
      (part != Part::Solve ? volume(n, n, n) / 6 : 0) + (part != Part::Factor ? volume(n, n, nrhs) : 0),
      uplo);

  const auto& exec = trial.exec;
  const auto factor = [&](const auto& x) {
    is_hermitian ? hetrf(exec, uplo, x, ipiv, info) : sytrf(exec, uplo, x, ipiv, info);
  };
  const auto solve = [&](const auto& x) {
    is_hermitian ? hetrs(exec, uplo, x, ipiv, b.view()) : sytrs(exec, uplo, x, ipiv, b.view());
  };
  const auto residual = [&] {
    if (part == Part::Factor) solve(a.view());
    return system_residual(symmetric(a.original(), uplo, is_hermitian), b, n * n);
  };
  if (part == Part::Solve) {
    auto factors = trial.kept_copy(a);
    factor(factors.view());
    return trial.time([&] { solve(factors.view()); }, residual);
  }
  trial.time(
      [&] {
        if (part == Part::Factor) return factor(a.view());
        is_hermitian ? hesv(exec, uplo, a.view(), ipiv, b.view(), info)
                     : sysv(exec, uplo, a.view(), ipiv, b.view(), info);
      },
      residual);
  std::vector<int> pivots(n);
  std::vector<T> work(64 * n + 1);
  trial.time_lapack(
      [&] {
        const int status = lapack::sytrf(is_hermitian, uplo, a.on_host(), pivots.data(), work);
        if (status == 0 && part == Part::Both)
          lapack::sytrs(is_hermitian, uplo, a.on_host(), pivots.data(), b.on_host());
        return status;
      },
      vendor::from_host(ipiv, pivots.data()));
  if (part != Part::Factor) return;
  if (!is_hermitian || !is_complex<T>)
    trial.time_vendor([&](auto peer) { return peer.sytrf(uplo, a.on_device(), ipiv.data()); });
  if (is_hermitian || !is_complex<T>)
    trial.time_magma(
        [&](auto magma, auto form) { return magma.hetrf(form, uplo, a.on_device(), ipiv.data()); });
}

/// The negative of a matrix has the opposite inertia, and its own factorization.
template <class T>
void count_signs(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::General);
  auto factors = trial.kept_copy(a);
  const Sizes ipiv("ipiv", n);
  trial.describe({{"n", n}}, 0, uplo);

  std::ignore = hetrf(trial.exec, uplo, factors.view(), ipiv);
  Inertia counts{};
  trial.time([&] { counts = inertia(trial.exec, uplo, factors.view(), ipiv); },
             [&] {
               geadd(trial.exec, -1, a.view(), 0, factors.view());
               std::ignore = hetrf(trial.exec, uplo, factors.view(), ipiv);
               const Inertia opposite = inertia(trial.exec, uplo, factors.view(), ipiv);
               const bool is_right = counts.positive == opposite.negative &&
                                     counts.negative == opposite.positive &&
                                     counts.positive + counts.negative + counts.zero == n;
               return is_right ? 0 : HUGE_VAL;
             });
}

bool add(const char* name, const char* summary, bool is_hermitian, Part part) {
  return add_routine(name, summary, Routine::Shape::Square,
                     [=](auto& trial) { run(trial, is_hermitian, part); });
}

const bool added =
    add("sytrf", "Bunch-Kaufman factorization of a symmetric matrix of order n", false, Part::Factor) &&
    add("sysv", "Symmetric indefinite solve of order n, with --nrhs", false, Part::Both) &&
    add("sytrs", "The same from the factors", false, Part::Solve) &&
    add("hetrf", "Bunch-Kaufman factorization of a Hermitian matrix of order n", true, Part::Factor) &&
    add("hesv", "Hermitian indefinite solve of order n, with --nrhs", true, Part::Both) &&
    add("hetrs", "The same from the factors", true, Part::Solve) &&
    add_routine("inertia", "The signs of the eigenvalues, from hetrf's factors", Routine::Shape::Square,
                [](auto& trial) { count_signs(trial); });

}  // namespace
}  // namespace gabbro::tester::for_sysv
