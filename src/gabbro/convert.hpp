// Conversions between the precisions, of real and of complex matrices. Only the double one need be among the
// GABBRO_PRECISIONS of the build.
// A call is queued on exec, and does not wait unless it returns its result.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/helpers.hpp>

namespace gabbro {

/// B := A, rounded from double precision to single. A and B are m x n, or vectors.
///
/// `info` becomes 1 if a part of an element is larger than the largest float, and B is then unspecified.
/// Otherwise it becomes 0. A NaN is no overflow.
template <class Exec, class AView, class BView, class InfoView>
void lag2s(const Exec& exec, const AView& A, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lag2s", Exec, T);
  static_assert(sizeof(detail::Real<T>) == 8, "gabbro::lag2s: A must be in double precision");
  GABBRO_REQUIRE_INPUT("lag2s", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("lag2s", "B", Exec, BView, detail::Twin<T>, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("lag2s", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_alike("lag2s", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_info("lag2s", info.data());
  detail::check_overlap("lag2s", {{"A", a}, {"B", b}, {"info", info.data()}});
  detail::convert(detail::context_for("lag2s", exec), Uplo::General, a, b, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class BView>
[[nodiscard]] int lag2s(const Exec& exec, const AView& A, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::lag2s(exec, A, B, info); });
}

/// The same in the `uplo` triangle or trapezoid.
template <class Exec, class AView, class BView, class InfoView>
void lat2s(const Exec& exec, Uplo uplo, const AView& A, const BView& B, const InfoView& info) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lat2s", Exec, T);
  static_assert(sizeof(detail::Real<T>) == 8, "gabbro::lat2s: A must be in double precision");
  GABBRO_REQUIRE_INPUT("lat2s", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lat2s", "B", Exec, BView, detail::Twin<T>, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lat2s", "info", Exec, InfoView, int, 0, 0, "0");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_trapezoid("lat2s", uplo, Diag::NonUnit, detail::Argument("A", a));
  detail::check_alike("lat2s", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_info("lat2s", info.data());
  detail::check_overlap("lat2s", {{"A", a, uplo}, {"B", b, uplo}, {"info", info.data()}});
  detail::convert(detail::context_for("lat2s", exec), uplo, a, b, info.data());
}

template <class Exec, class AView, class BView>
[[nodiscard]] int lat2s(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::lat2s(exec, uplo, A, B, info); });
}

/// B := A, from single precision to double, which is exact.
template <class Exec, class AView, class BView>
void lag2d(const Exec& exec, const AView& A, const BView& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lag2d", Exec, detail::Twin<T>);
  static_assert(sizeof(detail::Real<T>) == 4, "gabbro::lag2d: A must be in single precision");
  GABBRO_REQUIRE_INPUT("lag2d", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("lag2d", "B", Exec, BView, detail::Twin<T>, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_alike("lag2d", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("lag2d", {{"A", a}, {"B", b}});
  detail::convert(detail::context_for("lag2d", exec), Uplo::General, a, b, nullptr);
}

/// The same in the `uplo` triangle or trapezoid.
template <class Exec, class AView, class BView>
void lat2d(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("lat2d", Exec, detail::Twin<T>);
  static_assert(sizeof(detail::Real<T>) == 4, "gabbro::lat2d: A must be in single precision");
  GABBRO_REQUIRE_INPUT("lat2d", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("lat2d", "B", Exec, BView, detail::Twin<T>, 2, 2, "2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_trapezoid("lat2d", uplo, Diag::NonUnit, detail::Argument("A", a));
  detail::check_alike("lat2d", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_overlap("lat2d", {{"A", a, uplo}, {"B", b, uplo}});
  detail::convert(detail::context_for("lat2d", exec), uplo, a, b, nullptr);
}

// LAPACK's names for the same on complex matrices.
template <class... Arguments>
auto lag2c(const Arguments&... arguments) {
  return gabbro::lag2s(arguments...);
}
template <class... Arguments>
auto lat2c(const Arguments&... arguments) {
  return gabbro::lat2s(arguments...);
}
template <class... Arguments>
auto lag2z(const Arguments&... arguments) {
  return gabbro::lag2d(arguments...);
}
template <class... Arguments>
auto lat2z(const Arguments&... arguments) {
  return gabbro::lat2d(arguments...);
}

}  // namespace gabbro
