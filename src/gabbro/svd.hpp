// The singular value decomposition A = U diag(s) VH. A is only read, and s is real and descends.
//
// An empty U or VH is not wanted. `info` becomes 0, or 1 if the matrix holds an Inf or NaN. Then s becomes
// NaN, and the vectors mean nothing. A call with an `info` is queued on exec, and does not wait.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/eig.hpp>
#include <gabbro/detail/entries/svd.hpp>

namespace gabbro {

/// For an m x n matrix with k = min(m, n), s gets k values. U is m x k or m x m, and VH is k x n or n x n.
template <class Exec, class AView, class SView, class UView, class VView, class InfoView>
void gesvd(const Exec& exec, const AView& A, const SView& s, const UView& U, const VView& VH,
           const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gesvd", Exec, T);
  GABBRO_REQUIRE_INPUT("gesvd", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd", "s", Exec, SView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gesvd", "U", Exec, UView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd", "VH", Exec, VView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto values = detail::describe(s);
  const auto u = detail::describe(U), vh = detail::describe(VH);
  detail::check_svd("gesvd", detail::Argument("A", a), detail::Argument("s", values),
                    detail::Argument("U", u), detail::Argument("VH", vh));
  detail::check_info("gesvd", info.data());
  detail::check_overlap("gesvd", {{"A", a},
                                  {"s", values.first_rows(detail::min(a.rows, a.cols))},
                                  {"U", u},
                                  {"VH", vh},
                                  {"info", info.data()}});
  detail::gesvd(detail::context_for("gesvd", exec), a, values, u, vh, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class SView, class UView, class VView>
[[nodiscard]] int gesvd(const Exec& exec, const AView& A, const SView& s, const UView& U, const VView& VH) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gesvd(exec, A, s, U, VH, info); });
}

/// The singular values alone.
template <class Exec, class AView, class SView, class InfoView>
void gesvd(const Exec& exec, const AView& A, const SView& s, const InfoView& info) {
  const Kokkos::View<detail::ScalarOf<AView>**, typename Exec::memory_space> none;
  gabbro::gesvd(exec, A, s, none, none, info);
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class SView>
[[nodiscard]] int gesvd(const Exec& exec, const AView& A, const SView& s) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::gesvd(exec, A, s, info); });
}

/// LAPACK's name for the SVD by divide and conquer, which gesvd is.
template <class... Arguments>
[[nodiscard]] auto gesdd(const Arguments&... arguments) {
  return gabbro::gesvd(arguments...);
}

/// Overwrites d with the singular values of the upper or lower bidiagonal matrix that d and e give. U and VH
/// are square or empty, and may be complex so that unmbr can take them. e is only read.
template <class Exec, class DView, class EView, class UView, class VView, class InfoView>
void bdsdc(const Exec& exec, Uplo uplo, const DView& d, const EView& e, const UView& U, const VView& VH,
           const InfoView& info) {
  using T = detail::ScalarOf<UView>;
  GABBRO_REQUIRE_BUILT("bdsdc", Exec, T);
  GABBRO_REQUIRE_OUTPUT("bdsdc", "d", Exec, DView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_INPUT("bdsdc", "e", Exec, EView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("bdsdc", "U", Exec, UView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("bdsdc", "VH", Exec, VView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("bdsdc", "info", Exec, InfoView, int, 0, 0, "0");
  const auto diagonal = detail::describe(d);
  const auto beside = detail::describe(e).as_input();
  const auto u = detail::describe(U), vh = detail::describe(VH);
  const detail::Argument values("d", diagonal),
      b("the matrix", detail::Matrix<T>{nullptr, diagonal.rows, diagonal.rows, 0, 0}, false);
  detail::check_triangle("bdsdc", uplo, b);
  detail::check_tridiagonal("bdsdc", values, detail::Argument("e", beside), nullptr);
  detail::check_svd("bdsdc", b, values, detail::Argument("U", u), detail::Argument("VH", vh));
  detail::check_info("bdsdc", info.data());
  detail::check_overlap("bdsdc", {{"d", diagonal},
                                  {"e", beside.first_rows(diagonal.rows - 1)},
                                  {"U", u},
                                  {"VH", vh},
                                  {"info", info.data()}});
  detail::bdsdc(detail::context_for("bdsdc", exec), uplo, diagonal, beside, u, vh, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class DView, class EView, class UView, class VView>
[[nodiscard]] int bdsdc(const Exec& exec, Uplo uplo, const DView& d, const EView& e, const UView& U,
                        const VView& VH) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::bdsdc(exec, uplo, d, e, U, VH, info); });
}

/// Approximates the k leading triplets from random samples, where s has k entries, U is m x k and VH is k x
/// n.
///
/// `error` is a rank-0 View of A's real type. It gets an estimate of the Frobenius norm of A - U diag(s) VH,
/// which is seldom off by a factor of 2. The same seed gives the same result.
template <class Exec, class AView, class SView, class UView, class VView, class ErrorView, class InfoView>
void gesvd_randomized(const Exec& exec, const AView& A, const SView& s, const UView& U, const VView& VH,
                      const Randomized& options, const ErrorView& error, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("gesvd_randomized", Exec, T);
  GABBRO_REQUIRE_INPUT("gesvd_randomized", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd_randomized", "s", Exec, SView, detail::Real<T>, 1, 1, "1");
  GABBRO_REQUIRE_OUTPUT("gesvd_randomized", "U", Exec, UView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd_randomized", "VH", Exec, VView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("gesvd_randomized", "error", Exec, ErrorView, detail::Real<T>, 0, 0, "0");
  GABBRO_REQUIRE_OUTPUT("gesvd_randomized", "info", Exec, InfoView, int, 0, 0, "0");
  const char* routine = "gesvd_randomized";
  const auto a = detail::describe(A).as_input();
  const auto values = detail::describe(s);
  const auto u = detail::describe(U), vh = detail::describe(VH);
  detail::check_svd(routine, detail::Argument("A", a), detail::Argument("s", values),
                    detail::Argument("U", u), detail::Argument("VH", vh), values.rows);
  detail::check_randomized(routine, options);
  detail::check_scalar(routine, "error", error.data());
  detail::check_info(routine, info.data());
  detail::check_overlap(
      routine,
      {{"A", a}, {"s", values}, {"U", u}, {"VH", vh}, {"error", error.data()}, {"info", info.data()}});
  detail::gesvd_randomized(detail::context_for(routine, exec), a, values, u, vh, options, error.data(),
                           info.data());
}

/// The same, but waits for exec and returns that estimate and info.
template <class Exec, class AView, class SView, class UView, class VView>
[[nodiscard]] Approximation gesvd_randomized(const Exec& exec, const AView& A, const SView& s, const UView& U,
                                             const VView& VH, const Randomized& options = {}) {
  using R = detail::Real<detail::ScalarOf<AView>>;
  using Memory = typename Exec::memory_space;
  struct Both {
    R error;
    int info;
  };
  const auto both = detail::result_of<Both>(detail::ContextFor<Exec>(exec), [&](Both* at) {
    gabbro::gesvd_randomized(exec, A, s, U, VH, options,
                             Kokkos::View<R, Memory, Kokkos::MemoryUnmanaged>(&at->error),
                             Kokkos::View<int, Memory, Kokkos::MemoryUnmanaged>(&at->info));
  });
  return {both.error, both.info};
}

}  // namespace gabbro
