// Copying, filling, adding and printing matrices. A call is queued on exec and does not wait, unless it says
// so. B may be A itself, but must not share elements with it in any other way.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/memory.hpp>

namespace gabbro {

/// B := A in the `uplo` part, which may be Uplo::General. A and B are m x n, or vectors.
template <class Exec, class AView, class BView>
void lacpy(const Exec& exec, Uplo uplo, const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("lacpy", Exec, T);
  GABBRO_REQUIRE_INPUT("lacpy", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("lacpy", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_uplo("lacpy", uplo);
  detail::check_alike("lacpy", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_elementwise("lacpy", {"A", a, uplo}, {"B", b, uplo});
  detail::assign(detail::context_for("lacpy", exec), detail::whole(a), b, detail::Band::of(uplo));
}

/// Sets the diagonal of the m x n matrix A to `diagonal`, and the rest of its `uplo` part to `others`.
template <class Exec, class AView>
void laset(const Exec& exec, Uplo uplo, detail::ScalarOf<AView> others, detail::ScalarOf<AView> diagonal,
           const AView& A) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("laset", Exec, T);
  GABBRO_REQUIRE_OUTPUT("laset", "A", Exec, AView, T, 2, 2, "2");
  const auto a = detail::describe(A);
  detail::check_uplo("laset", uplo);
  detail::check_data("laset", detail::Argument("A", a));
  detail::assign(detail::context_for("laset", exec), detail::constant(a, others, diagonal), a,
                 detail::Band::of(uplo));
}

/// B := alpha A + beta B. If alpha is 0, A is not read. If beta is 0, B is not read.
template <class Exec, class AView, class BView>
void geadd(const Exec& exec, detail::ScalarOf<BView> alpha, const AView& A, detail::ScalarOf<BView> beta,
           const BView& B) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("geadd", Exec, T);
  GABBRO_REQUIRE_INPUT("geadd", "A", Exec, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("geadd", "B", Exec, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_alike("geadd", detail::Argument("A", a), detail::Argument("B", b));
  if (alpha != T(0)) detail::check_elementwise("geadd", {"A", a}, {"B", b});
  detail::add(detail::context_for("geadd", exec), alpha, detail::whole(a), beta, b);
}

/// B := A^T, or with Op::ConjTrans A^H. For a square matrix, B may be A itself.
template <class Exec, class AView, class BView>
void transpose(const Exec& exec, const AView& A, const BView& B, Op op = Op::Trans) {
  using T = detail::ScalarOf<BView>;
  GABBRO_REQUIRE_BUILT("transpose", Exec, T);
  GABBRO_REQUIRE_INPUT("transpose", "A", Exec, AView, T, 2, 2, "2");
  GABBRO_REQUIRE_OUTPUT("transpose", "B", Exec, BView, T, 2, 2, "2");
  const auto a = detail::describe(A).as_input().with(op);
  const auto b = detail::describe(B);
  detail::check_op("transpose", op);
  detail::check_alike("transpose", detail::Argument("op(A)", a), detail::Argument("B", b));
  if (!detail::coincide({"A", a.transposed()}, {"B", b}))
    detail::check_elementwise("transpose", {"A", a}, {"B", b});
  detail::transpose(detail::context_for("transpose", exec), a, b);
}

/// Fills the other triangle of A from its `uplo` one, so that A equals op(A): with Op::ConjTrans it becomes
/// Hermitian, and its diagonal real, and with Op::Trans symmetric.
template <class Exec, class AView>
void symmetrize(const Exec& exec, Uplo uplo, const AView& A, Op op = Op::ConjTrans) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("symmetrize", Exec, T);
  GABBRO_REQUIRE_OUTPUT("symmetrize", "A", Exec, AView, T, 2, 2, "2");
  const auto a = detail::describe(A);
  detail::check_mirror("symmetrize", op);
  detail::check_triangle("symmetrize", uplo, detail::Argument("A", a));
  detail::symmetrize(detail::context_for("symmetrize", exec),
                     op == Op::Trans ? detail::Symmetry::Symmetric : detail::Symmetry::Hermitian, uplo, a);
}

/// B := A, each of which is in exec's memory or in the host's, in any layout. A and B are m x n, or vectors.
///
/// If exec reaches both, this is queued like lacpy. Otherwise it comes after what has been queued, and waits.
template <class Exec, class AView, class BView>
void copy(const Exec& exec, const AView& A, const BView& B) {
  using T = detail::ScalarOf<BView>;
  using Host = Kokkos::DefaultHostExecutionSpace;
  constexpr bool has_a = detail::ViewTraits<AView>::template reachable<Exec>;
  constexpr bool has_b = detail::ViewTraits<BView>::template reachable<Exec>;
  using ForA = std::conditional_t<has_a, Exec, Host>;
  using ForB = std::conditional_t<has_b, Exec, Host>;
  GABBRO_REQUIRE_BUILT("copy", Exec, T);
  GABBRO_REQUIRE_INPUT("copy", "A", ForA, AView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("copy", "B", ForB, BView, T, 1, 2, "1 or 2");
  const auto a = detail::describe(A).as_input();
  const auto b = detail::describe(B);
  detail::check_alike("copy", detail::Argument("A", a), detail::Argument("B", b));
  detail::check_elementwise("copy", {"A", a}, {"B", b});
  if constexpr (has_a && has_b) {
    detail::assign(detail::context_for("copy", exec), detail::whole(a), b);
  } else if constexpr (has_a || has_b) {
    detail::transfer(detail::context_for("copy", exec), a, b, has_b);
  } else {
    exec.fence();
    detail::assign(detail::context_for("copy", Host()), detail::whole(a), b);
  }
}

/// Writes a matrix or a vector, in exec's memory or the host's, as an expression that MATLAB or NumPy
/// (imported as np) reads back with the same values. Waits for exec.
template <class Exec, class AView>
void print(const Exec& exec, std::ostream& out, const AView& A, Notation notation = Notation::Matlab) {
  using T = detail::ScalarOf<AView>;
  constexpr int rank = detail::ViewTraits<AView>::rank;
  static_assert(rank == 1 || rank == 2, "gabbro::print: A must be a Kokkos::View of rank 1 or 2");
  const auto a = detail::describe(A);
  const detail::ProfilingRegion region("print");
  detail::check_notation("print", notation);
  detail::check_data("print", detail::Argument("A", a));
  using OnHost = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;
  const auto on_host = detail::uninitialized<OnHost>(exec, "gabbro::print", a.rows, a.cols);
  gabbro::copy(exec, A, on_host);
  exec.fence();
  detail::print(out, detail::describe(on_host).as_input(), rank == 1, notation);
}

}  // namespace gabbro
