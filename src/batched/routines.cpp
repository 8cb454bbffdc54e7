// The batched routines: their checks, LAPACK's cases folded into one, and the choice of algorithm by size.
#include <batched/copy.hpp>
#include <batched/screen.hpp>

namespace gabbro::detail {
namespace {

template <class T>
Operand<T> operand(const char* name, Batch<T>& batch, const char* letters, Band touched = Band()) {
  return {name, batch, letters, touched};
}

/// What is read of an operand that is multiplied by alpha.
template <class T>
Band read_with(T alpha, Band band = Band()) {
  return alpha == T(0) ? Band::none() : band;
}

/// For a routine that cannot fail.
template <class... Operands>
void admit(const char* routine, const Exec& exec, const Infos& infos, const Operands&... operands) {
  if (!screen(routine, exec, infos, operands...) && infos) set_to_zero(exec, *infos);
}

template <class T>
void multiply_any(const Exec& exec, Part part, T alpha, Batch<const T> a, Batch<const T> b, T beta,
                  const Batch<T>& c) {
  if (c.empty()) return;
  if (alpha == T(0) || a.first.cols == 0) {
    if (beta == T(1)) return;
    alpha = T(0), a = a.block(0, 0, a.first.rows, 0), b = b.block(0, 0, 0, b.first.cols);
  }
  if (multiply_interleaved(exec, part, alpha, a, b, beta, c)) return;
  const Index order = most(most(c.first.rows, c.first.cols), a.first.cols);
  if (any_fits(Tuning::ProductClasses<T>(), order)) return multiply(exec, part, alpha, a, b, beta, c);
  with_packed<T>(
      exec,
      {Use<T>::input(a), Use<T>::input(b), {c, beta != T(0), true, part == Part::All ? whole_matrix : 0}},
      [&](Index /*first*/, const auto& x) {
        multiply(exec, part, alpha, x[0].as_input(), x[1].as_input(), beta, x[2]);
      });
}

template <class T>
void solve_any(const Exec& exec, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  if (b.empty() || solve_interleaved(exec, how, a, b) || solve_in_lanes(exec, how, a, b)) return;
  with_packed<T>(exec, {Use<T>::input(a, how.lowest()), {b, true, true}},
                 [&](Index first, const auto& x) { solve(exec, how.from(first), x[0].as_input(), x[1]); });
}

/// Whether a batch is too large for lanes, but its halves can be solved and multiplied without a copy.
template <class T>
bool prefers_halves(const Batch<T>& a) {
  return !a.empty() && a.is_interleaved() && !a.varies && a.first.rows <= Tuning::largest_halved_cholesky &&
         !any_fits(Tuning::LaneClasses<T>(), a.first.rows);
}

template <class T>
void cholesky_by_halves(const Exec& exec, const Batch<T>& a, const Report& report) {
  if (cholesky_in_lanes(exec, Systems<T>{a, report})) return;
  const Index n = a.first.rows, half = round_up(pieces(n, 2), 32);
  const auto a11 = a.block(0, 0, half, half), a21 = a.block(half, 0, n, half),
             a22 = a.block(half, half, n, n);
  cholesky_by_halves(exec, a11, report);
  solve_any(exec, Solve<T>{1, {false, false, true, false}}, a11.as_input(), a21.transposed());
  multiply_any(exec, Part::LowerWithRealDiagonal, T(-1), a21.as_input(), a21.as_input().with(Op::ConjTrans),
               T(1), a22);
  cholesky_by_halves(exec, a22, Report{report.infos, {}, report.origin + static_cast<int>(half)});
}

/// Factors and solves: in one pass if the systems are small, and otherwise one after the other.
template <class T, class InLanes, class Factor>
void factor_and_solve(const Exec& exec, const Systems<T>& systems, int lowest, const InLanes& in_lanes,
                      const Factor& factor) {
  const auto& a = systems.a;
  const auto& b = systems.b;
  if (a.empty()) return a.varies ? void() : set_to_zero(exec, systems.report.infos);
  const bool is_one_pass = !backend::is_gpu || b.first.cols <= 2 * Tuning::few_columns;
  if (!in_lanes(exec, is_one_pass ? systems : Systems<T>{a, systems.report})) {
    with_packed<T>(exec, {{a, true, true, lowest}, {b, true, true}}, [&](Index first, const auto& x) {
      const Report report = systems.report.from(first);
      factor(exec, x[0], report);
      solve(exec, systems.solve.from(first), x[0].as_input(), x[1].unless(report.infos));
    });
  } else if (!is_one_pass) {
    solve_any(exec, systems.solve, a.as_input(), b.unless(systems.report.infos));
  }
}

/// With the factor in the lower triangle of A, or of A^T if it is U: A = U^H U is conj(U^T) (U^T)^T.
template <class T>
Solve<T> cholesky_solve(Uplo uplo) {
  return {2, {false, false, uplo == Uplo::Upper, false}, {true, true, uplo == Uplo::Lower, false}};
}

template <class T>
Solve<T> lu_solve(Op op, const Matrix<const int>& pivots) {
  const bool turns = op != Op::NoTrans, conjugates = op == Op::ConjTrans;
  return {2, {turns, false, conjugates, !turns}, {turns, true, conjugates, turns}, T(1), pivots};
}

template <class T>
Batch<T> lower_of(Uplo uplo, const Batch<T>& a) {
  return uplo == Uplo::Lower ? a : a.transposed();
}

/// No right-hand sides for these matrices.
template <class T>
Batch<T> none_for(const Batch<T>& a) {
  return {{nullptr, 0, 0, 1, 0}, a.count, 0};
}

}  // namespace

template <class Space, class T>
void Batched<Space, T>::gemm(const Space& exec, Op op_a, Op op_b, T alpha, Input a, Input b, T beta, Output c,
                             Infos infos) {
  const char* routine = "batched::gemm";
  const Workspace workspace(exec);
  a = a.with(op_a), b = b.with(op_b);
  const auto x = operand("op(As)", a, "mk", read_with(alpha)),
             y = operand("op(Bs)", b, "kn", read_with(alpha));
  const auto z = operand("Cs", c, "mn");
  check_gemm(routine, op_a, op_b, x.argument(), y.argument(), z.argument());
  admit(routine, exec, infos, x, y, z);
  multiply_any(exec, Part::All, alpha, a, b, beta, c);
}

template <class Space, class T>
void Batched<Space, T>::herk(const Space& exec, Uplo uplo, Op op, T alpha, Input a, T beta, Output c,
                             Infos infos) {
  const char* routine = "batched::herk";
  const Workspace workspace(exec);
  a = a.with(op);
  const auto x = operand("op(As)", a, "nk", read_with(alpha));
  const auto z = operand("Cs", c, "nn", Band::of(uplo));
  const Op refused = Op::Trans;
  check_rank_update(routine, uplo, op, is_complex<T> ? &refused : nullptr, x.argument(), z.argument());
  admit(routine, exec, infos, x, z);
  if (uplo == Uplo::Upper) a = a.conjugate();  // (A A^H)^T is conj(A) conj(A)^H.
  multiply_any(exec, Part::LowerWithRealDiagonal, alpha, a, a.with(Op::ConjTrans), beta, lower_of(uplo, c));
}

template <class Space, class T>
void Batched<Space, T>::trsm(const Space& exec, Side side, Uplo uplo, Op op, Diag diag, T alpha, Input a,
                             Output b, Infos infos) {
  const char* routine = "batched::trsm";
  const Workspace workspace(exec);
  const bool is_left = side == Side::Left;
  const auto x = operand("As", a, "nn", read_with(alpha, Band::of(uplo, diag)));
  const auto y = operand("Bs", b, is_left ? "nr" : "rn");
  check_trsm(routine, side, uplo, op, diag, x.argument(), y.argument());
  admit(routine, exec, infos, x, y);
  if (alpha == T(0)) return multiply_any(exec, Part::All, alpha, b.as_input(), b.as_input(), alpha, b);

  // X op(A) = B is op(A)^T X^T = B^T. The stored triangle is taken as a lower one, so its transpose goes
  // backwards.
  const bool turns = ((op != Op::NoTrans) == is_left) == (uplo == Uplo::Lower);
  solve_any(exec, Solve<T>{1, {turns, turns, op == Op::ConjTrans, diag == Diag::Unit}, {}, alpha},
            lower_of(uplo, a), is_left ? b : b.transposed());
}

template <class Space, class T>
void Batched<Space, T>::posv(const char* routine, const Space& exec, Uplo uplo, Output a,
                             std::optional<Output> b, Matrix<int> infos) {
  const Workspace workspace(exec);
  auto rhs = b.value_or(none_for(a));
  const auto x = operand("As", a, "nn", Band::of(uplo)), y = operand("Bs", rhs, b ? "nr" : "00");
  b ? check_system(routine, uplo, x.argument(), y.argument()) : check_triangle(routine, uplo, x.argument());
  screen(routine, exec, infos, x, y);
  if (!b && !a.is_interleaved() && cholesky_in_teams(exec, lower_of(uplo, a), {infos})) return;
  if (prefers_halves(a)) {
    cholesky_by_halves(exec, lower_of(uplo, a), {infos});
    return solve_any(exec, cholesky_solve<T>(uplo), lower_of(uplo, a).as_input(), rhs.unless(infos));
  }
  factor_and_solve(exec, Systems<T>{lower_of(uplo, a), {infos}, cholesky_solve<T>(uplo), rhs.unless(infos)},
                   0, cholesky_in_lanes<T>, cholesky<T>);
}

template <class Space, class T>
void Batched<Space, T>::potrs(const Space& exec, Uplo uplo, Input a, Output b, Infos infos) {
  const char* routine = "batched::potrs";
  const Workspace workspace(exec);
  const auto x = operand("As", a, "nn", Band::of(uplo));
  const auto y = operand("Bs", b, "nr");
  check_system(routine, uplo, x.argument(), y.argument());
  admit(routine, exec, infos, x, y);
  solve_any(exec, cholesky_solve<T>(uplo), lower_of(uplo, a), b);
}

template <class Space, class T>
void Batched<Space, T>::gesv(const char* routine, const Space& exec, Output a, Pivots<int> pivots,
                             std::optional<Output> b, Matrix<int> infos) {
  const Workspace workspace(exec);
  auto rhs = b.value_or(none_for(a));
  const auto x = operand("As", a, b ? "nn" : "mn"), y = operand("Bs", rhs, b ? "nr" : "00");
  if (b) check_lu_system(routine, Op::NoTrans, x.argument(), y.argument());
  if (pivots) check_steps(routine, "ipivs", *pivots, infos, x, y);
  screen(routine, exec, infos, x, y);

  const Report report{infos, pivots.value_or(Matrix<int>())};
  const Systems<T> systems{a, report, lu_solve<T>(Op::NoTrans, report.pivots.as_input()), rhs.unless(infos)};
  if (pivots && rhs.empty() && !a.is_interleaved() && pivoted_lu_in_teams(exec, a, report)) return;
  if (pivots) return factor_and_solve(exec, systems, whole_matrix, pivoted_lu_in_lanes<T>, pivoted_lu<T>);
  if (rhs.empty() && a.is_interleaved() && !a.empty() && lu_in_teams(exec, a, report, true)) return;
  factor_and_solve(exec, systems, whole_matrix, lu_in_lanes<T>, lu<T>);
}

template <class Space, class T>
void Batched<Space, T>::getrs(const char* routine, const Space& exec, Op op, Input a,
                              Pivots<const int> pivots, Output b, Infos infos) {
  const Workspace workspace(exec);
  const auto x = operand("As", a, "nn");
  const auto y = operand("Bs", b, "nr");
  check_lu_system(routine, op, x.argument(), y.argument());
  if (pivots) check_steps(routine, "ipivs", *pivots, infos, x, y);
  if (pivots && infos) {
    screen(routine, exec, infos, x, y);
    screen_factors(exec, a, *pivots, false, b, *infos);
  } else {
    admit(routine, exec, infos, x, y);
  }
  solve_any(exec, lu_solve<T>(op, pivots.value_or(Matrix<const int>())), a, b);
}

template <class Space, class T>
void Batched<Space, T>::getri(const Space& exec, Output a, Matrix<const int> pivots, Matrix<int> infos) {
  const char* routine = "batched::getri";
  const Workspace workspace(exec);
  const auto x = operand("As", a, "nn");
  check_triangle(routine, Uplo::Lower, x.argument());
  check_steps(routine, "ipivs", pivots, infos, x);
  screen(routine, exec, infos, x);
  invert_factors(exec, lu_solve<T>(Op::Trans, pivots), a, infos);
}

template struct Batched<Exec, Scalar>;

}  // namespace gabbro::detail
