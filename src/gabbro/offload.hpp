// Solvers for matrices that lie in host memory, however large, on one or more devices.
//
// `instances` is an execution space instance or a list of them. The other arguments are those of the routine
// of the same name, in host Views, and it makes the same promises. Every call waits. If device memory cannot
// be had, at the start or later, the host finishes the work and the Result says so.
#pragma once

#include <gabbro/instances.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_REQUIRE_ON_HOST(routine, name, View, T, min_rank, max_rank, ranks)                          \
  static_assert(::gabbro::detail::ViewTraits<View>::template reachable<Kokkos::DefaultHostExecutionSpace>, \
                "gabbro::" routine ": " name " must be in host memory");                                   \
  GABBRO_REQUIRE_TYPE(routine, name, View, T, min_rank, max_rank, ranks)

#define GABBRO_REQUIRE_WRITTEN_ON_HOST(routine, name, View, ...) \
  GABBRO_REQUIRE_ON_HOST(routine, name, View, __VA_ARGS__);      \
  GABBRO_REQUIRE_WRITABLE(routine, name, View)
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::offload {

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Instances, class AView, class BView>
Result trsm(const Instances& instances, Side side, Uplo uplo, Op op, Diag diag, detail::ScalarOf<BView> alpha,
            const AView& A, const BView& B, const Options& options = {}) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("offload::trsm", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_ON_HOST("offload::trsm", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::trsm", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::trsm");
  const char* const routine = "offload::trsm";
  const auto a = detail::describe(A).as_input();
  const bool is_row = detail::ViewTraits<BView>::rank == 1 && side == Side::Right;
  const auto b = is_row ? detail::describe(B).transposed() : detail::describe(B);
  detail::check_trsm(routine, side, uplo, op, diag, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_offload(routine, options);
  if (alpha != T(0)) detail::check_overlap(routine, {{"A", a, uplo, diag}, {"B", b}});
  return detail::offload_trsm(detail::listed(routine, instances), options, side, uplo, op, diag, alpha, a, b);
}

/// Factors A = L L^H or A = U^H U in place. The Result has the info.
template <class Instances, class AView>
[[nodiscard]] Result potrf(const Instances& instances, Uplo uplo, const AView& A,
                           const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::potrf", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::potrf", "A", AView, T, 2, 2, "2");
  const detail::ProfilingRegion region("offload::potrf");
  const char* const routine = "offload::potrf";
  const auto a = detail::describe(A);
  detail::check_triangle(routine, uplo, detail::Argument("A", a));
  detail::check_offload(routine, options);
  return detail::offload_posv(detail::listed(routine, instances), options, uplo, a, a.first_cols(0));
}

/// Overwrites B with the X that solves A X = B, given potrf's factor.
template <class Instances, class AView, class BView>
Result potrs(const Instances& instances, Uplo uplo, const AView& A, const BView& B,
             const Options& options = {}) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("offload::potrs", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_ON_HOST("offload::potrs", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::potrs", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::potrs");
  const char* const routine = "offload::potrs";
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_system(routine, uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a, uplo}, {"B", b}});
  return detail::offload_potrs(detail::listed(routine, instances), options, uplo, a, b);
}

/// Solves A X = B: potrf, then potrs. Unless info is 0, B is left as it was.
template <class Instances, class AView, class BView>
[[nodiscard]] Result posv(const Instances& instances, Uplo uplo, const AView& A, const BView& B,
                          const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::posv", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::posv", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::posv", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::posv");
  const char* const routine = "offload::posv";
  const auto a = detail::describe(A);
  const auto b = detail::describe(B);
  detail::check_system(routine, uplo, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a, uplo}, {"B", b}});
  return detail::offload_posv(detail::listed(routine, instances), options, uplo, a, b);
}

/// Factors the m x n matrix A = P L U in place, with partial pivoting. The Result has the info.
template <class Instances, class AView, class PivotView>
[[nodiscard]] Result getrf(const Instances& instances, const AView& A, const PivotView& ipiv,
                           const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::getrf", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::getrf", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::getrf", "ipiv", PivotView, int, 1, 1, "1");
  const detail::ProfilingRegion region("offload::getrf");
  const char* const routine = "offload::getrf";
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  detail::check_ipiv(routine, detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a}, {"ipiv", pivots.first_rows(detail::min(a.rows, a.cols))}});
  return detail::offload_gesv(detail::listed(routine, instances), options, a, pivots, a.first_cols(0));
}

/// Overwrites B with the X that solves op(A) X = B, given getrf's A and ipiv. The Result's info is 0, or
/// `wrong_pivots`, and then B is all NaN.
template <class Instances, class AView, class PivotView, class BView>
Result getrs(const Instances& instances, Op op, const AView& A, const PivotView& ipiv, const BView& B,
             const Options& options = {}) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("offload::getrs", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_ON_HOST("offload::getrs", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_ON_HOST("offload::getrs", "ipiv", PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::getrs", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::getrs");
  const char* const routine = "offload::getrs";
  const auto a = detail::describe(A).as_input();
  const auto pivots = detail::describe(ipiv).as_input();
  const auto b = detail::describe(B);
  detail::check_lu_system(routine, op, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv(routine, detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}});
  return detail::offload_getrs(detail::listed(routine, instances), options, op, a, pivots, b);
}

/// Solves A X = B: getrf, then getrs. Unless info is 0, B is left as it was.
template <class Instances, class AView, class PivotView, class BView>
[[nodiscard]] Result gesv(const Instances& instances, const AView& A, const PivotView& ipiv, const BView& B,
                          const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::gesv", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::gesv", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::gesv", "ipiv", PivotView, int, 1, 1, "1");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::gesv", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::gesv");
  const char* const routine = "offload::gesv";
  const auto a = detail::describe(A);
  const auto pivots = detail::describe(ipiv);
  const auto b = detail::describe(B);
  detail::check_lu_system(routine, Op::NoTrans, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_ipiv(routine, detail::Argument("ipiv", pivots), detail::Argument("A", a));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a}, {"ipiv", pivots.first_rows(a.rows)}, {"B", b}});
  return detail::offload_gesv(detail::listed(routine, instances), options, a, pivots, b);
}

/// Factors the m x n matrix A = Q R in place, with Q as reflectors.
template <class Instances, class AView, class TauView>
Result geqrf(const Instances& instances, const AView& A, const TauView& tau, const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::geqrf", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::geqrf", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::geqrf", "tau", TauView, T, 1, 1, "1");
  const detail::ProfilingRegion region("offload::geqrf");
  const char* const routine = "offload::geqrf";
  const auto a = detail::describe(A), factors = detail::describe(tau);
  const Index count = detail::min(a.rows, a.cols);
  detail::check_length(routine, detail::Argument("tau", factors), count, detail::Argument("A", a));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a}, {"tau", factors.first_rows(count)}});
  return detail::offload_geqrf(detail::listed(routine, instances), options, a, factors);
}

/// Solves op(A) X = B in the least squares, or with the least norm. B has max(m, n) rows. The Result has the
/// info; unless that is 0, B is left as it was.
template <class Instances, class AView, class BView>
[[nodiscard]] Result gels(const Instances& instances, Op op, const AView& A, const BView& B,
                          const Options& options = {}) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("offload::gels", detail::ExecOf<Instances>, T);
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::gels", "A", AView, T, 2, 2, "2");
  GABBRO_REQUIRE_WRITTEN_ON_HOST("offload::gels", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("offload::gels");
  const char* const routine = "offload::gels";
  const auto a = detail::describe(A), b = detail::describe(B);
  detail::check_least_squares(routine, op, detail::Argument("A", a), detail::Argument("B", b));
  detail::check_offload(routine, options);
  detail::check_overlap(routine, {{"A", a}, {"B", b}});
  return detail::offload_gels(detail::listed(routine, instances), options, op, a, b);
}

}  // namespace gabbro::offload
