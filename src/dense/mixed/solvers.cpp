// Factoring in single precision, and refining the solution to double (Langou and others, 2006). Least squares
// refine the augmented system (Bjorck, 1967).
#include <dense/bounds.hpp>
#include <dense/helpers/zeros.hpp>
#include <dense/mixed/columns.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <gabbro/detail/entries/mixed.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <optional>

namespace gabbro::detail {
namespace {

using mixed::Fallback, mixed::Outcome, mixed::Products;

template <class T>
double norm_of(const Context& context, Norm norm, const Matrix<const T>& a) {
  return result_of<double>(context, [&](double* result) { lange(context, norm, whole(a), result); });
}

/// Converts A, and calls factor(a Context with these products, info) on the copy.
template <class T, class Factor>
Fallback factor_copy(const Context& context, Products products, Uplo uplo, const Matrix<T>& a,
                     const Matrix<Twin<T>>& copy, const Factor& factor) {
  if (result_of<int>(context, [&](int* info) { convert(context, uplo, a.as_input(), copy, info); }) != 0)
    return Fallback::Overflow;
  const Context single(context.exec, nullptr, products);
  const int info = result_of<int>(single, [&](int* address) { factor(single, address); });
  return info != 0 ? Fallback::Factorization : Fallback::None;
}

/// error / size, where no error is none whatever the size, and one that cannot be told is infinite.
double relative(double error, double size) {
  return error == 0 ? 0 : std::isfinite(size) && error / size >= 0 ? error / size : HUGE_VAL;
}

/// Calls correct() until measure() gives a backward error of a few roundings. One within LAPACK's bound for
/// sums of `terms` terms will do once it has stopped falling. The first correction is to a solution of zeros.
template <class Correct, class Measure>
Outcome refine(Index terms, const Correct& correct, const Measure& measure) {
  constexpr int max_iterations = 30;
  constexpr double eps = std::numeric_limits<double>::epsilon() / 2;
  const double bound = eps * std::sqrt(static_cast<double>(max<Index>(terms, 16)));
  double last = HUGE_VAL;
  for (int iterations = 0;; ++iterations) {
    correct();
    const double error = measure();
    if (error <= bound &&
        (error <= min(4 * eps, bound / 4) || 2 * error > last || iterations == max_iterations))
      return {0, iterations};
    if (error >= last || iterations == max_iterations) return {0, iterations, Fallback::NoConvergence};
    last = error;
  }
}

/// A power of two that brings a size near 1, as far as leaves room for a factor of single precision's range.
double unit_scaling(double size) {
  int exponent = 0;
  if (std::isfinite(size)) std::frexp(size, &exponent);
  return std::ldexp(1.0, -max(min(exponent, 800), -800));
}

/// Y -= alpha A X.
template <class T>
void subtract(const Context& context, T alpha, const Matrix<const T>& a, const Matrix<T>& x,
              const Matrix<T>& y) {
  x.cols == 1 ? gemv(context, -alpha, a, x.as_input(), T(1), y)
              : gemm(context, -alpha, a, x.as_input(), T(1), y);
}

/// The copy of an m x n matrix in single precision, beside the most that its factorization takes
/// (`to_factor`) or its refinement does (`to_refine`).
template <class T>
Index mixed_workspace(Products products, Index m, Index n, Index to_factor, Index to_refine) {
  const Index to_split = products == Products::SplitTensorFloat ? split_workspace<Twin<T>>(m, n) : 0;
  return matrix_bytes<Twin<T>>(m, n) + max(to_factor + to_split, to_refine);
}

/// `to_step` is the most that a solve or a residual takes.
template <class T>
Index refine_square_workspace(const Matrix<T>& x, Index to_step) {
  return matrix_bytes<T>(x.rows, x.cols) + matrix_bytes<Twin<T>>(x.rows, x.cols) +
         matrix_bytes<double>(x.cols) + max(to_step, column_sizes_workspace<T>(x.rows, x.cols));
}

/// Of A X = B, where `norm` is A's. solve(R) works in single precision, and less_product(R) is R -= A X.
template <class T, class Solve, class LessProduct>
Outcome refine_square(const Context& context, double norm, const Matrix<const T>& b, const Matrix<T>& x,
                      const Solve& solve, const LessProduct& less_product) {
  if (x.empty()) return {};
  Workspace workspace(context);
  const auto r = workspace.matrix<T>(x.rows, x.cols);
  const auto correction = workspace.matrix<Twin<T>>(x.rows, x.cols);
  const Units<T> units(context, workspace, x.cols);
  assign(context, constant(x, T(0), T(0)), x);
  assign(context, whole(b), r);
  Sizes residuals = column_sizes(context, r);
  return refine(
      x.rows,
      [&] {
        units.choose(residuals);
        units.narrow(r, correction);
        solve(correction);
        units.add(correction, x);
      },
      [&] {
        assign(context, whole(b), r);
        less_product(r);
        residuals = column_sizes(context, r);
        const Sizes solutions = column_sizes(context, x);
        double error = 0;
        for (Index j = 0; j < x.cols; ++j) error = max(error, relative(residuals[j], norm * solutions[j]));
        return error;
      });
}

/// Björck's refinement of both U + M V = C and M^H U = D, which stays accurate however large U is. For least
/// squares D = 0 and U is the residual; for the least norm C = 0 and U is the solution. M is divided by its
/// norm, so that U and V, and the two residuals F and G, are of like sizes. B is scaled too, since a residual
/// that underflows would pass for convergence.
template <class T>
class AugmentedSystem {
  using S = Twin<T>;

 public:
  /// `factors` and `tau` are the QR of M in single precision.
  AugmentedSystem(const Context& context, bool has_least_norm, const Matrix<const T>& m,
                  const Matrix<const S>& factors, const Matrix<const S>& tau, const Matrix<const T>& b)
      : context_(context), has_least_norm_(has_least_norm), m_(m), b_(b), factors_(factors), tau_(tau) {}

  static Index workspace(const Context& context, const Matrix<const T>& m, Index nrhs) {
    const Index rows = m.rows + m.cols;
    return matrix_bytes<double>(nrhs) + 2 * matrix_bytes<T>(rows, nrhs) + matrix_bytes<S>(rows, nrhs) +
           std::max({norm_workspace(Norm::Inf, m), norm_workspace(Norm::One, m), gemv_workspace(m),
                     gemv_workspace(m.transposed()), column_sizes_workspace<T>(rows, nrhs),
                     ormqr_workspace<S>(context, m.rows, nrhs, m.cols)});
  }

  Outcome solve(const Matrix<T>& x) {
    assign(context_, constant(unknowns_, T(0), T(0)), unknowns_);
    find_residuals();
    const Outcome outcome = refine(
        m_.rows + m_.cols, [&] { correct(); }, [&] { return find_residuals(), error(); });
    add(context_, T((has_least_norm_ ? 1 : 1 / norm_) / b_scaling_), whole(has_least_norm_ ? u_ : v_), T(0),
        x);
    return outcome;
  }

 private:
  /// F, G, and H = R^-H G.
  void find_residuals() {
    add(context_, T(-1), whole(u_), T(0), f_);
    assign(context_, constant(g_, T(0), T(0)), g_);
    add(context_, T((has_least_norm_ ? 1 / norm_ : 1) * b_scaling_), whole(b_), T(1),
        has_least_norm_ ? g_ : f_);
    subtract(context_, T(1 / norm_), m_, v_, f_);
    subtract(context_, T(1 / norm_), m_.adjoint(), u_, g_);
    units_.choose(column_sizes(context_, residuals_));
    units_.narrow(residuals_, steps_);
    substitute(Op::ConjTrans, dv_);
  }

  /// With Q^H F = (F1, F2): U += Q (H, F2) and V += R^-1 (F1 - H).
  void correct() {
    const auto top = du_.first_rows(m_.cols);
    ormqr(context_, Side::Left, Op::ConjTrans, factors_, tau_, du_);
    add(context_, S(1), whole(top), S(-1), dv_);
    add(context_, S(-1), whole(dv_), S(1), top);
    substitute(Op::NoTrans, dv_);
    ormqr(context_, Side::Left, Op::NoTrans, factors_, tau_, du_);
    units_.add(steps_, unknowns_);
  }

  /// G can be put down to a change of M, or in least squares to one of B by as much as H.
  double error() {
    const Sizes f = column_sizes(context_, f_), g = column_sizes(context_, g_);
    assign(context_, constant(g_, T(0), T(0)), g_);
    units_.add(dv_, g_);
    const Sizes h = column_sizes(context_, g_), u = column_sizes(context_, u_),
                v = column_sizes(context_, v_);
    double error = 0;
    for (Index j = 0; j < b_.cols; ++j) {
      const double of_g =
          min(relative(g[j], adjoint_norm_ * u[j]), has_least_norm_ ? HUGE_VAL : relative(h[j], u[j] + v[j]));
      error = max(error, max(relative(f[j], u[j] + v[j]), of_g));
    }
    return error;
  }

  void substitute(Op op, const Matrix<S>& y) {
    trsm(context_, Side::Left, Uplo::Upper, op, Diag::NonUnit, S(static_cast<float>(norm_)),
         factors_.first_rows(m_.cols), y);
  }

  const Context& context_;
  bool has_least_norm_;
  Matrix<const T> m_, b_;
  Matrix<const S> factors_, tau_;
  Workspace workspace_{context_};
  double norm_ = norm_of(context_, Norm::Inf, m_), adjoint_norm_ = norm_of(context_, Norm::One, m_) / norm_;
  double b_scaling_ = unit_scaling(norm_of(context_, Norm::Max, b_));
  Units<T> units_{context_, workspace_, b_.cols};
  Matrix<T> unknowns_ = workspace_.matrix<T>(m_.rows + m_.cols, b_.cols);
  Matrix<T> residuals_ = workspace_.matrix_like(unknowns_);
  Matrix<S> steps_ = workspace_.matrix<S>(unknowns_.rows, b_.cols);
  Matrix<T> u_ = unknowns_.first_rows(m_.rows), v_ = unknowns_.from(m_.rows, 0);
  Matrix<T> f_ = residuals_.first_rows(m_.rows), g_ = residuals_.from(m_.rows, 0);
  Matrix<S> du_ = steps_.first_rows(m_.rows), dv_ = steps_.from(m_.rows, 0);
};

/// Calls solve(A, copy of B, info) if refinement has failed. X gets the first rows of that copy unless this
/// does too.
template <class T, class Solve>
Outcome or_in_double(const Context& context, Outcome outcome, const Matrix<T>& a, const Matrix<const T>& b,
                     const Matrix<T>& x, const Solve& solve) {
  if (outcome.fallback != Fallback::None) {
    Workspace workspace(context);
    const auto copy = workspace.matrix<T>(max(b.rows, x.rows), b.cols);
    assign(context, whole(b), copy.first_rows(b.rows));
    outcome.info = result_of<int>(context, [&](int* info) { solve(a, copy, info); });
    if (outcome.info == 0) assign(context, whole(copy.first_rows(x.rows)), x);
  }
  context.exec.fence();
  return outcome;
}

/// What was asked for, or for the fastest, nothing if that is double precision. Refinement costs as much as
/// the factorization saves once there is a right-hand side for every 128 unknowns.
std::optional<Products> choose_products(Products asked, Index order, Index nrhs) {
  if (asked != Products::Fastest) return asked;
  if (order < Tuning::min_mixed_order || order < 128 * nrhs) return std::nullopt;
  return Tuning::split_depth > 0 ? Products::SplitTensorFloat : Products::Single;
}

/// Calls solve(copy of A, copy of B, info), which takes `to_solve` of the workspace.
template <class T, class Solve>
Outcome solve_copies(const Context& context, Uplo uplo, const Matrix<T>& a, const Matrix<const T>& b,
                     const Matrix<T>& x, Index to_solve, const Solve& solve) {
  const Index rows = max(b.rows, x.rows);
  context.reserve(matrix_bytes<T>(a.rows, a.cols) + matrix_bytes<T>(rows, b.cols) + to_solve);
  Workspace workspace(context);
  const auto factors = workspace.matrix_like(a), y = workspace.matrix<T>(rows, b.cols);
  assign(context, triangle(a, uplo), factors);
  assign(context, whole(b), y.first_rows(b.rows));
  const int info = result_of<int>(context, [&](int* address) {
    solve(factors, y, address);
    assign(context, whole(y.first_rows(x.rows)), x);
  });
  return {0, 0, info == 0 ? Fallback::None : Fallback::Factorization};
}

template <class T>
Outcome refine_lu(const Context& context, const Matrix<T>& a, const Matrix<int>& pivots,
                  const Matrix<const T>& b, const Matrix<T>& x, Products products) {
  using S = Twin<T>;
  const Index n = a.rows, to_step = max(getrs_workspace(shape<S>(n, x.cols)), gemv_workspace(a.as_input()));
  context.reserve(
      mixed_workspace<T>(products, n, n, getrf_workspace(context, shape<S>(n, n)),
                         max(norm_workspace(Norm::Inf, a.as_input()), refine_square_workspace(x, to_step))));
  Workspace workspace(context);
  const auto lu = workspace.matrix<S>(n, n);
  const auto factor = [&](const Context& single, int* info) { getrf(single, lu, pivots, info); };
  if (const auto why = factor_copy(context, products, Uplo::General, a, lu, factor); why != Fallback::None)
    return {0, 0, why};
  return refine_square(
      context, norm_of(context, Norm::Inf, a.as_input()), b, x,
      [&](const auto& r) { getrs(context, Op::NoTrans, lu.as_input(), pivots.as_input(), r); },
      [&](const auto& r) { subtract(context, T(1), a.as_input(), x, r); });
}

template <class T>
Outcome refine_cholesky(const Context& context, Uplo uplo, const Matrix<T>& a, const Matrix<const T>& b,
                        const Matrix<T>& x, Products products) {
  using S = Twin<T>;
  const Index n = a.rows, to_step = max(trsm_workspace<S>(n, x.cols), symm_workspace<T>(n));
  context.reserve(mixed_workspace<T>(
      products, n, n, potrf_workspace<S>(n),
      max(norm_workspace(Norm::Inf, a.as_input(), true), refine_square_workspace(x, to_step))));
  Workspace workspace(context);
  const auto buffer = workspace.matrix<S>(n, n), l = uplo == Uplo::Lower ? buffer : buffer.transposed();
  const auto factor = [&](const Context& single, int* info) { posv(single, uplo, l, l.first_cols(0), info); };
  if (const auto why = factor_copy(context, products, uplo, a, l, factor); why != Fallback::None)
    return {0, 0, why};
  const auto norm_of_a = [&](double* norm) {
    lansy(context, Symmetry::Hermitian, Norm::Inf, uplo, a.as_input(), norm);
  };
  return refine_square(
      context, result_of<double>(context, norm_of_a), b, x,
      [&](const auto& r) { potrs(context, uplo, l.as_input(), r); },
      [&](const auto& r) {
        symm(context, Symmetry::Hermitian, Side::Left, uplo, T(-1), a.as_input(), x.as_input(), T(1), r);
      });
}

template <class T>
Outcome refine_qr(const Context& context, Op op, const Matrix<T>& a, const Matrix<const T>& b,
                  const Matrix<T>& x, Products products) {
  using S = Twin<T>;
  const LeastSquares how(op, a.rows, a.cols);
  const auto f = how.factored(a);
  const Index to_refine =
      max(norm_workspace(Norm::Max, b), AugmentedSystem<T>::workspace(context, f.as_input(), b.cols));
  context.reserve(matrix_bytes<S>(f.cols) + mixed_workspace<T>(products, f.rows, f.cols,
                                                               geqrf_workspace<S>(context, f.rows, f.cols),
                                                               to_refine));
  Workspace workspace(context);
  const auto qr = workspace.matrix<S>(f.rows, f.cols), tau = workspace.matrix<S>(f.cols, 1);
  const auto factor = [&](const Context& single, int* info) {
    geqrf(single, qr, tau);
    find_zero(single, qr.first_rows(qr.cols), info);
  };
  if (const auto why = factor_copy(context, products, Uplo::General, f, qr, factor); why != Fallback::None)
    return {0, 0, why};
  return AugmentedSystem<T>(context, how.has_least_norm, how.meant(f.as_input()), how.meant(qr.as_input()),
                            how.meant(tau.as_input()), b)
      .solve(x);
}

}  // namespace

template <class Space, class T>
Outcome Mixed<Space, T>::gesv(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, Input b,
                              Matrix<T> x, Products products) {
  const auto solve = [&](const auto& factors, const auto& y, int* info) {
    detail::gesv(context, factors, pivots, y, info);
  };
  const auto chosen = choose_products(products, a.rows, b.cols);
  const Outcome outcome = chosen ? refine_lu(context, a, pivots, b, x, *chosen)
                                 : solve_copies(context, Uplo::General, a, b, x,
                                                gesv_workspace(context, a, shape<T>(x.rows, x.cols)), solve);
  return or_in_double(context, outcome, a, b, x, solve);
}

template <class Space, class T>
Outcome Mixed<Space, T>::posv(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Input b, Matrix<T> x,
                              Products products) {
  const auto solve = [&](const auto& factors, const auto& y, int* info) {
    detail::posv(context, uplo, factors, y, info);
  };
  const auto chosen = choose_products(products, a.rows, b.cols);
  const Outcome outcome =
      chosen ? refine_cholesky(context, uplo, a, b, x, *chosen)
             : solve_copies(context, uplo, a, b, x, posv_workspace(context, shape<T>(x.rows, x.cols)), solve);
  return or_in_double(context, outcome, a, b, x, solve);
}

template <class Space, class T>
Outcome Mixed<Space, T>::gels(const ContextFor<Space>& context, Op op, Matrix<T> a, Input b, Matrix<T> x,
                              Products products) {
  if (a.empty() || x.empty())
    return assign(context, constant(x, T(0), T(0)), x), context.exec.fence(), Outcome();
  const auto solve = [&](const auto& factors, const auto& y, int* info) {
    detail::gels(context, op, factors, y, info);
  };
  const auto chosen = choose_products(products, min(a.rows, a.cols), b.cols);
  const auto f = LeastSquares(op, a.rows, a.cols).factored(a);
  const Outcome outcome = chosen ? refine_qr(context, op, a, b, x, *chosen)
                                 : solve_copies(context, Uplo::General, a, b, x,
                                                gels_workspace(context, f, shape<T>(b.rows, b.cols)), solve);
  return or_in_double(context, outcome, a, b, x, solve);
}

template struct Mixed<Exec, Scalar>;

}  // namespace gabbro::detail
