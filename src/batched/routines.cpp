// The batched routines: their checks, and LAPACK's cases folded into one.
#include <batched/dispatch.hpp>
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
void admit(const char* routine, const Context& context, const Infos& infos, const Operands&... operands) {
  if (!screen(routine, context, infos, operands...) && infos) set_to_zero(context, *infos);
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
void Batched<Space, T>::gemm(const ContextFor<Space>& context, Op op_a, Op op_b, T alpha, Input a, Input b,
                             T beta, Output c, Infos infos) {
  const char* routine = "batched::gemm";
  a = a.with(op_a), b = b.with(op_b);
  const auto x = operand("op(As)", a, "mk", read_with(alpha)),
             y = operand("op(Bs)", b, "kn", read_with(alpha));
  const auto z = operand("Cs", c, "mn");
  check_gemm(routine, op_a, op_b, x.argument(), y.argument(), z.argument());
  admit(routine, context, infos, x, y, z);
  multiply_any(context, Part::All, alpha, a, b, beta, c);
}

template <class Space, class T>
void Batched<Space, T>::herk(const ContextFor<Space>& context, Uplo uplo, Op op, T alpha, Input a, T beta,
                             Output c, Infos infos) {
  const char* routine = "batched::herk";
  a = a.with(op);
  const auto x = operand("op(As)", a, "nk", read_with(alpha));
  const auto z = operand("Cs", c, "nn", Band::of(uplo));
  const Op refused = Op::Trans;
  check_rank_update(routine, uplo, op, is_complex<T> ? &refused : nullptr, x.argument(), z.argument());
  admit(routine, context, infos, x, z);
  if (uplo == Uplo::Upper) a = a.conjugate();  // (A A^H)^T is conj(A) conj(A)^H.
  multiply_any(context, Part::LowerWithRealDiagonal, alpha, a, a.with(Op::ConjTrans), beta,
               lower_of(uplo, c));
}

template <class Space, class T>
void Batched<Space, T>::trsm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag,
                             T alpha, Input a, Output b, Infos infos) {
  const char* routine = "batched::trsm";
  const bool is_left = side == Side::Left;
  const auto x = operand("As", a, "nn", read_with(alpha, Band::of(uplo, diag)));
  const auto y = operand("Bs", b, is_left ? "nr" : "rn");
  check_trsm(routine, side, uplo, op, diag, x.argument(), y.argument());
  admit(routine, context, infos, x, y);
  if (alpha == T(0)) return multiply_any(context, Part::All, alpha, b.as_input(), b.as_input(), alpha, b);

  // X op(A) = B is op(A)^T X^T = B^T. The stored triangle is taken as a lower one, so its transpose goes
  // backwards.
  const bool turns = ((op != Op::NoTrans) == is_left) == (uplo == Uplo::Lower);
  solve_any(context, Solve<T>{1, {turns, turns, op == Op::ConjTrans, diag == Diag::Unit}, {}, alpha},
            lower_of(uplo, a), is_left ? b : b.transposed());
}

template <class Space, class T>
void Batched<Space, T>::posv(const char* routine, const ContextFor<Space>& context, Uplo uplo, Output a,
                             std::optional<Output> b, Matrix<int> infos) {
  auto rhs = b.value_or(none_for(a));
  const auto x = operand("As", a, "nn", Band::of(uplo)), y = operand("Bs", rhs, b ? "nr" : "00");
  b ? check_system(routine, uplo, x.argument(), y.argument()) : check_triangle(routine, uplo, x.argument());
  screen(routine, context, infos, x, y);
  const Systems<T> systems{lower_of(uplo, a), {infos}, cholesky_solve<T>(uplo), rhs.skipping(infos)};
  if (!b && !a.is_interleaved() && cholesky_in_teams(context, systems.a, systems.report)) return;
  if (prefers_halves(a)) {
    context.reserve(
        max(halves_workspace(systems.a), solve_workspace(systems.solve, systems.a.as_input(), systems.b)));
    cholesky_by_halves(context, systems.a, systems.report);
    return solve_any(context, systems.solve, systems.a.as_input(), systems.b);
  }
  const bool fits_lanes = any_fits(Tuning::LaneClasses<T>(), a.first.rows);
  factor_and_solve(context, systems,
                   {0, fits_lanes, cholesky_in_lanes<T>, cholesky<T>, cholesky_workspace<T>});
}

template <class Space, class T>
void Batched<Space, T>::potrs(const ContextFor<Space>& context, Uplo uplo, Input a, Output b, Infos infos) {
  const char* routine = "batched::potrs";
  const auto x = operand("As", a, "nn", Band::of(uplo));
  const auto y = operand("Bs", b, "nr");
  check_system(routine, uplo, x.argument(), y.argument());
  admit(routine, context, infos, x, y);
  solve_any(context, cholesky_solve<T>(uplo), lower_of(uplo, a), b);
}

template <class Space, class T>
void Batched<Space, T>::gesv(const char* routine, const ContextFor<Space>& context, Output a,
                             Pivots<int> pivots, std::optional<Output> b, Matrix<int> infos) {
  auto rhs = b.value_or(none_for(a));
  const auto x = operand("As", a, b ? "nn" : "mn"), y = operand("Bs", rhs, b ? "nr" : "00");
  if (b) check_lu_system(routine, Op::NoTrans, x.argument(), y.argument());
  if (pivots) check_steps(routine, "ipivs", *pivots, infos, x, y);
  screen(routine, context, infos, x, y);

  const Report report{infos, pivots.value_or(Matrix<int>())};
  const Systems<T> systems{a, report, lu_solve<T>(Op::NoTrans, report.pivots.as_input()),
                           rhs.skipping(infos)};
  if (pivots && rhs.empty() && !a.is_interleaved() && pivoted_lu_in_teams(context, a, report)) return;
  const Index order = max(a.first.rows, a.first.cols);
  if (pivots) {
    const bool fits_lanes = any_fits(Tuning::PivotClasses<T>(), order);
    return factor_and_solve(context, systems,
                            {whole_matrix, fits_lanes, pivoted_lu_in_lanes<T>, pivoted_lu<T>, nullptr});
  }
  if (rhs.empty() && !a.empty() && lu_in_teams(context, a, report, a.is_interleaved())) return;
  const bool fits_lanes = any_fits(Tuning::LaneClasses<T>(), order);
  factor_and_solve(context, systems, {whole_matrix, fits_lanes, lu_in_lanes<T>, lu<T>, lu_workspace<T>});
}

template <class Space, class T>
void Batched<Space, T>::getrs(const char* routine, const ContextFor<Space>& context, Op op, Input a,
                              Pivots<const int> pivots, Output b, Infos infos) {
  const auto x = operand("As", a, "nn");
  const auto y = operand("Bs", b, "nr");
  check_lu_system(routine, op, x.argument(), y.argument());
  if (pivots) check_steps(routine, "ipivs", *pivots, infos, x, y);
  const auto how = lu_solve<T>(op, pivots.value_or(Matrix<const int>()));
  if (pivots && infos) {
    screen(routine, context, infos, x, y);
    context.reserve(solve_workspace(how, a, b));
    screen_factors(context, a, *pivots, false, b, *infos);
  } else {
    admit(routine, context, infos, x, y);
  }
  solve_any(context, how, a, b);
}

template <class Space, class T>
void Batched<Space, T>::getri(const ContextFor<Space>& context, Output a, Matrix<const int> pivots,
                              Matrix<int> infos) {
  const char* routine = "batched::getri";
  const auto x = operand("As", a, "nn");
  check_triangle(routine, Uplo::Lower, x.argument());
  check_steps(routine, "ipivs", pivots, infos, x);
  screen(routine, context, infos, x);
  invert_factors(context, lu_solve<T>(Op::Trans, pivots), a, infos);
}

template struct Batched<Exec, Scalar>;

}  // namespace gabbro::detail
