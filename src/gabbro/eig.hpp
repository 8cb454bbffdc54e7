// Eigenvalues and eigenvectors of Hermitian matrices, and of Hermitian-definite pairs.
//
// A is given by its `uplo` triangle. `w` is a real vector, and gets the eigenvalues in ascending order.
// `info` becomes
//   0      on success;
//   1      if A holds an Inf or NaN, or its standard form does;
//   n + k  if the leading minor of order k of B is not positive definite.
// Unless it is 0, the eigenvalues are NaN and no vector is written.
//
// A call with an `info` is queued on exec. Only a Range of values makes it wait, once, for their number.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/eig.hpp>

namespace gabbro {

/// Says that a B already holds the factor that potrf made with the same `uplo`. It is then only read.
template <class View>
struct Factored {
  View factor;
};
template <class View>
Factored<View> factored(const View& B) {
  return {B};
}

}  // namespace gabbro

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_REQUIRE_EIGENPROBLEM(routine, z_name, ZView)                     \
  using T = detail::ScalarOf<AView>;                                            \
  GABBRO_REQUIRE_BUILT(routine, Exec, T);                                       \
  GABBRO_REQUIRE_INPUT(routine, "A", Exec, AView, T, 2, 2, "2");                \
  GABBRO_REQUIRE_OUTPUT(routine, "w", Exec, WView, detail::Real<T>, 1, 1, "1"); \
  GABBRO_REQUIRE_OUTPUT(routine, z_name, Exec, ZView, T, 2, 2, "2");            \
  GABBRO_REQUIRE_OUTPUT(routine, "info", Exec, InfoView, int, 0, 0, "0")
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::detail {

template <class Exec, class T, class BView>
Eigenproblem<T> describe_pair(const char* routine, int itype, Uplo uplo, const Matrix<const T>& a,
                              const Factored<BView>& B) {
  GABBRO_REQUIRE_INPUT("hegvd and gabbro::hegvdx", "B", Exec, BView, T, 2, 2, "2");
  const auto b = describe(B.factor).as_input();
  check_itype(routine, itype);
  check_alike(routine, Argument("A", a), Argument("B", b));
  return {uplo, a, itype, b};
}

template <class Exec, class T, class BView>
Eigenproblem<T> describe_pair(const char* routine, int itype, Uplo uplo, const Matrix<const T>& a,
                              const BView& B) {
  GABBRO_REQUIRE_WRITABLE("hegvd and gabbro::hegvdx", "B", BView);
  auto problem = describe_pair<Exec, T>(routine, itype, uplo, a, factored(B));
  problem.to_factor = describe(B);
  return problem;
}

/// If it `is_in_place`, Z is A.
template <class Exec, class T>
Index solve_eigenproblem(const char* routine, const Exec& exec, Job job, const Range& range,
                         const Eigenproblem<T>& problem, const Matrix<Real<T>>& w, const Matrix<T>& z,
                         bool is_in_place, int* info) {
  const Index count = check_eigenproblem(routine, job, range, problem.uplo, Argument("A", problem.a),
                                         Argument("w", w), Argument("Z", z));
  check_info(routine, info);
  const bool has_vectors = job == Job::Vectors;
  const Footprint vectors(is_in_place ? "A" : "Z", z.first_cols(has_vectors ? count : 0));
  const Footprint a("A", problem.a, is_in_place && has_vectors ? Band::none() : Band::of(problem.uplo));
  Footprint b("B", problem.factor, problem.uplo);
  b.is_written = !problem.to_factor.empty();
  check_overlap(routine, {a, b, {"w", w.first_rows(count)}, vectors, {"info", info}});
  return heevdx(context_for(routine, exec), job, range, problem, w, z, info);
}

/// Waits for the info of call(its View), which returns a count.
template <class Exec, class Call>
Found awaited_count(const Exec& exec, const Call& call) {
  Index count = 0;
  const int info = awaited<int>(exec, [&](const auto& view) { count = call(view); });
  return {info > 0 ? 0 : static_cast<int>(count), info};
}

}  // namespace gabbro::detail

namespace gabbro {

/// Solves A x = w x. With Job::Vectors all of A becomes the orthonormal eigenvectors, one to a column. With
/// Job::Values it is left as it was.
template <class Exec, class AView, class WView, class InfoView>
void heevd(const Exec& exec, Job job, Uplo uplo, const AView& A, const WView& w, const InfoView& info) {
  GABBRO_REQUIRE_EIGENPROBLEM("heevd", "A", AView);
  const auto a = detail::describe(A);
  detail::solve_eigenproblem<Exec, T>("heevd", exec, job, Range::all(), {uplo, a.as_input()},
                                      detail::describe(w), a, true, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class WView>
[[nodiscard]] int heevd(const Exec& exec, Job job, Uplo uplo, const AView& A, const WView& w) {
  return detail::awaited<int>(exec, [&](const auto& info) { gabbro::heevd(exec, job, uplo, A, w, info); });
}

/// Finds the eigenvalues in a range, and returns their number. They go to the start of w, and their vectors
/// to the first columns of Z, which Job::Values does not use. A is only read.
///
/// If a range of values holds more than w or Z has room for, neither is written and info becomes
/// `wrong_extents`.
template <class Exec, class AView, class WView, class ZView, class InfoView>
Index heevdx(const Exec& exec, Job job, const Range& range, Uplo uplo, const AView& A, const WView& w,
             const ZView& Z, const InfoView& info) {
  GABBRO_REQUIRE_EIGENPROBLEM("heevdx", "Z", ZView);
  return detail::solve_eigenproblem<Exec, T>("heevdx", exec, job, range,
                                             {uplo, detail::describe(A).as_input()}, detail::describe(w),
                                             detail::describe(Z), false, info.data());
}

/// The same, but waits for exec and returns that number and info.
template <class Exec, class AView, class WView, class ZView>
[[nodiscard]] Found heevdx(const Exec& exec, Job job, const Range& range, Uplo uplo, const AView& A,
                           const WView& w, const ZView& Z) {
  return detail::awaited_count(
      exec, [&](const auto& info) { return gabbro::heevdx(exec, job, range, uplo, A, w, Z, info); });
}

/// Solves A x = w B x if `itype` is 1, A B x = w x if it is 2, and B A x = w x if it is 3, as heevd does.
///
/// B is positive definite, and its `uplo` triangle becomes its Cholesky factor. Pass factored(B) to use that
/// again. The vectors X satisfy X^H B X = I, or with an itype of 3, X^H B^-1 X = I.
template <class Exec, class AView, class BView, class WView, class InfoView>
void hegvd(const Exec& exec, int itype, Job job, Uplo uplo, const AView& A, const BView& B, const WView& w,
           const InfoView& info) {
  GABBRO_REQUIRE_EIGENPROBLEM("hegvd", "A", AView);
  const auto a = detail::describe(A);
  detail::solve_eigenproblem("hegvd", exec, job, Range::all(),
                             detail::describe_pair<Exec, T>("hegvd", itype, uplo, a.as_input(), B),
                             detail::describe(w), a, true, info.data());
}

/// The same, but waits for exec and returns info.
template <class Exec, class AView, class BView, class WView>
[[nodiscard]] int hegvd(const Exec& exec, int itype, Job job, Uplo uplo, const AView& A, const BView& B,
                        const WView& w) {
  return detail::awaited<int>(
      exec, [&](const auto& info) { gabbro::hegvd(exec, itype, job, uplo, A, B, w, info); });
}

/// hegvd's problem with heevdx's range and results.
template <class Exec, class AView, class BView, class WView, class ZView, class InfoView>
Index hegvdx(const Exec& exec, int itype, Job job, const Range& range, Uplo uplo, const AView& A,
             const BView& B, const WView& w, const ZView& Z, const InfoView& info) {
  GABBRO_REQUIRE_EIGENPROBLEM("hegvdx", "Z", ZView);
  return detail::solve_eigenproblem(
      "hegvdx", exec, job, range,
      detail::describe_pair<Exec, T>("hegvdx", itype, uplo, detail::describe(A).as_input(), B),
      detail::describe(w), detail::describe(Z), false, info.data());
}

/// The same, but waits for exec and returns the number of eigenvalues and info.
template <class Exec, class AView, class BView, class WView, class ZView>
[[nodiscard]] Found hegvdx(const Exec& exec, int itype, Job job, const Range& range, Uplo uplo,
                           const AView& A, const BView& B, const WView& w, const ZView& Z) {
  return detail::awaited_count(exec, [&](const auto& info) {
    return gabbro::hegvdx(exec, itype, job, range, uplo, A, B, w, Z, info);
  });
}

// The names for real matrices.

template <class Exec, class AView, class... Rest>
[[nodiscard]] auto syevd(const Exec& exec, Job job, Uplo uplo, const AView& A, const Rest&... rest) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::syevd: complex matrices need heevd");
  return gabbro::heevd(exec, job, uplo, A, rest...);
}

template <class Exec, class AView, class... Rest>
auto syevdx(const Exec& exec, Job job, const Range& range, Uplo uplo, const AView& A, const Rest&... rest) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::syevdx: complex matrices need heevdx");
  return gabbro::heevdx(exec, job, range, uplo, A, rest...);
}

template <class Exec, class AView, class... Rest>
[[nodiscard]] auto sygvd(const Exec& exec, int itype, Job job, Uplo uplo, const AView& A,
                         const Rest&... rest) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::sygvd: complex matrices need hegvd");
  return gabbro::hegvd(exec, itype, job, uplo, A, rest...);
}

template <class Exec, class AView, class... Rest>
auto sygvdx(const Exec& exec, int itype, Job job, const Range& range, Uplo uplo, const AView& A,
            const Rest&... rest) {
  static_assert(!detail::is_complex<detail::ScalarOf<AView>>, "gabbro::sygvdx: complex matrices need hegvdx");
  return gabbro::hegvdx(exec, itype, job, range, uplo, A, rest...);
}

}  // namespace gabbro

#undef GABBRO_REQUIRE_EIGENPROBLEM
