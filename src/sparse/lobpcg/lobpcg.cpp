// LOBPCG (Knyazev, 2001) on a basis [X P W] that is kept orthonormal, whatever becomes of its rank.
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/checks.hpp>
#include <sparse/formats/magnitudes.hpp>
#include <sparse/formats/structure.hpp>
#include <sparse/krylov/cycle.hpp>
#include <sparse/lobpcg/orthonormalize.hpp>
#include <sparse/lobpcg/rotations.hpp>

namespace gabbro::detail {
namespace {

using sparse::Status;

template <class T>
Matrix<T> columns(const Matrix<T>& a, Index first, Index count) {
  return a.block(0, first, a.rows, count);
}

template <class T>
void set_product(const Context& context, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& c) {
  gemm(context, T(1), a.as_input(), b.as_input(), T(0), c);
}

template <class T>
void randomize(const Context& context, const Matrix<T>& x) {
  for_each(
      "gabbro::sparse::lobpcg", context, x.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < x.cols; ++j) x(i, j) = noise<T>(i * x.cols + j);
      });
}

/// R := A X - X diag(values).
template <class T>
void set_residual(const Context& context, const Matrix<T>& ax, const Matrix<T>& x, const Real<T>* values,
                  const Matrix<T>& r) {
  for_each(
      "gabbro::sparse::lobpcg", context, r.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < r.cols; ++j) r(i, j) = ax(i, j) - values[j] * x(i, j);
      });
}

/// W := R with each row divided by the size of that row of A - value I.
template <class T>
void divide_by_rows(const Context& context, const Matrix<T>& r, const T* row_sizes, const Real<T>* values,
                    const Matrix<T>& w) {
  for_each(
      "gabbro::sparse::lobpcg", context, w.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < w.cols; ++j) {
          const Real<T> size = real_part(row_sizes[i]) + std::fabs(values[j]);
          w(i, j) = size > 0 ? r(i, j) / size : T(0);
        }
      });
}

template <class R>
void copy_values(const Context& context, const R* from, const Matrix<R>& to) {
  for_each(
      "gabbro::sparse::lobpcg", context, to.rows, GABBRO_LAMBDA(Index i) { to(i, 0) = from[i]; });
}

template <class T>
class Search {
 public:
  using R = Real<T>;
  static constexpr int steps_between_checks = Tuning::steps_to_first_check;

  Search(const Context& context, bool rises, const Operator<Exec, T>& a, const Inverse<Exec, T>& inverse,
         const Matrix<T>& guess)
      : context_(context), rises_(rises), a_(a), inverse_(inverse), n_(guess.rows), k_(guess.cols) {
    set_to(context_, s_, T(0));
    norm_of(context_, guess) == 0 ? randomize(context_, x()) : assign(context_, whole(guess), x());
    multiply_magnitudes<T>(context_, a_, nullptr, row_sizes_.data);
    lightest_row_ = smallest_size(context_, row_sizes_);
    is_graded_ = largest_size(context_, row_sizes_) > 1e4 * lightest_row_;
    if (is_graded_) swaps_ = lightest_rows_first(context_, row_sizes_, width_);
  }

  /// Starts afresh from X, which sheds the rounding that the updates of A X have gathered. Returns the
  /// residual.
  double restart() {
    orthonormalize(context_, x(), 0, swaps_.data());
    kept_ = 0;
    extend(k_, 0);
    return check_convergence(1)[0];
  }

  /// Queues one.
  void step(int slot) {
    if (width_ == n_) {  // The basis can be the whole space, and one step is enough.
      assign(context_, constant(s_, T(0), T(1)), s_);
      kept_ = 0;
      return extend(n_, slot);
    }
    const auto w = columns(s_, kept_, k_);
    if (inverse_.apply) {
      for (Index j = 0; j < k_; ++j) inverse_.apply(context_, r_.address(0, j), w.address(0, j));
    } else {
      is_graded_ ? divide_by_rows(context_, r_, row_sizes_.data, values_, w) : assign(context_, whole(r_), w);
    }
    orthonormalize(context_, s_.first_cols(kept_ + k_), kept_, swaps_.data());
    extend(kept_ + k_, slot);
  }

  /// Whether each residual is small beside its own eigenvalue, or as small as rounding allows. The error of
  /// an eigenvalue goes with the square of its residual.
  bool has_accurate_pairs(double rtol) {
    constexpr double eps = std::numeric_limits<R>::epsilon();
    const std::vector<R> values = downloaded(context_, values_, k_);
    const auto terms = columns(spare_, k_, 1);
    for (Index j = k_ - 1; j >= 0; --j) {
      const double residual = norm_of(context_, columns(r_, j, 1)), value = std::fabs(values[j]);
      if (residual <= std::sqrt(rtol) * value) continue;
      multiply_magnitudes<T>(context_, a_, s_.address(0, j), terms.data);
      const double size = norm_of(context_, terms) + lightest_row_;
      const bool is_zero = value <= 4 * eps * size;  // and so has no digits left to gain
      if (residual <= max(30 * eps, is_zero ? rtol : 0) * size) continue;
      updates_products_ = false;
      return false;
    }
    return true;
  }

  /// Waits for the residuals of the last steps.
  std::vector<R> check_convergence(int steps) {
    for (const R value : downloaded(context_, values_, solved_)) a_norm = std::fmax(a_norm, std::fabs(value));
    return downloaded(context_, residuals_, steps);
  }

  Matrix<T> x() const { return s_.first_cols(k_); }
  const R* values() const { return values_; }
  double a_norm = 0;

 private:
  /// Multiplies the new columns of the basis by A, and takes the best X and P from its first `width`.
  void extend(Index width, int slot) {
    for (Index j = updates_products_ ? kept_ : 0; j < width; ++j)
      multiply(context_, a_, s_.address(0, j), as_.address(0, j));
    const auto h = h_.block(0, 0, width, width), z = z_.block(0, 0, width, width);
    set_product(context_, s_.first_cols(width).adjoint(), as_.first_cols(width), h);
    diagonalize(context_, h, rises_, values_, z);
    solved_ = width, kept_ = width >= 2 * k_ && width_ < n_ ? 2 * k_ : k_;

    if (kept_ > k_) {  // P is what the new X has taken from outside the old
      set_to(context_, z.block(0, k_, k_, k_), T(0));
      assign(context_, whole(z.block(k_, 0, width, k_)), z.block(k_, k_, width, k_));
      orthonormalize(context_, z.first_cols(kept_), k_);
    }
    for (Matrix<T>* const basis : {&s_, &as_}) {
      set_product(context_, basis->first_cols(width), z.first_cols(kept_), spare_.first_cols(kept_));
      assign(context_, whole(spare_.first_cols(kept_)), basis->first_cols(kept_));
    }
    set_residual(context_, as_, s_, values_, r_);
    lange(context_, Norm::Frobenius, whole(r_), residuals_ + slot);
  }

  const Context& context_;
  bool rises_;
  const Operator<Exec, T>& a_;
  const Inverse<Exec, T>& inverse_;
  Index n_, k_, width_ = min(3 * k_, n_);
  Index kept_ = 0, solved_ = 0;   ///< the columns of X and P, and the order of the last small problem
  bool updates_products_ = true;  ///< rather than taking them afresh, which the last digits need
  bool is_graded_ = false;        ///< Some rows of A are far larger than others.
  double lightest_row_ = 0;
  Array<Index> swaps_;
  Workspace workspace_{context_};
  Matrix<T> row_sizes_ = workspace_.matrix<T>(n_, 1);
  Matrix<T> s_ = workspace_.matrix<T>(n_, width_), as_ = workspace_.matrix<T>(n_, width_);
  Matrix<T> spare_ = workspace_.matrix<T>(n_, 2 * k_), r_ = spare_.first_cols(k_);
  Matrix<T> h_ = workspace_.matrix<T>(width_, width_), z_ = workspace_.matrix<T>(width_, width_);
  R* values_ = workspace_.matrix<R>(width_, 1).data;
  R* residuals_ = workspace_.matrix<R>(steps_between_checks, 1).data;
};

template <class T>
void iterate(Search<T>& search, const sparse::Options& options, sparse::Report& report) {
  const double rtol = rtol_of<T>(options);
  const auto has_converged = [&] {
    const double residual = report.history.back();
    return residual <= options.atol || (residual <= rtol * search.a_norm && search.has_accurate_pairs(rtol));
  };
  const auto goes_on = [&] {
    return std::isfinite(report.history.back()) && report.iterations < options.max_iterations &&
           !has_converged();
  };
  report.history = {search.restart()};
  while (goes_on()) {
    const int steps = min(Search<T>::steps_between_checks, options.max_iterations - report.iterations);
    for (int slot = 0; slot < steps; ++slot) search.step(slot);
    for (const double residual : search.check_convergence(steps)) report.history.push_back(residual);
    report.iterations += steps;
    if (options.monitor) options.monitor(report.iterations, report.history.back());
    if (!goes_on()) report.history.back() = search.restart();
  }
  report.residual = report.history.back();
  if (!has_converged()) report.status = Status::IterationLimit;
  if (!std::isfinite(report.residual))
    report.status = Status::Breakdown, report.cause = "the residual is not finite";
}

}  // namespace

template <class Space, class T>
sparse::Report lobpcg(const ContextFor<Space>& context, sparse::Which which, const Operator<Space, T>& a,
                      const Inverse<Space, T>& inverse, Matrix<Real<T>> values, Matrix<T> x,
                      const sparse::Options& options) {
  const char* const routine = "sparse::lobpcg";
  const Argument given("X", x);
  check_option(routine, "which", static_cast<int>(which), static_cast<int>(sparse::Which::Largest));
  check_options(routine, options);
  require(!options.scale, routine, "options.scale would change the eigenvalues");
  check_square(routine, a.matrix);
  check_vectors(routine, a.matrix, given, given);
  require(x.cols <= x.rows, routine, given, " but must not have more columns than rows");
  check_array(routine, "values", values.rows, x.cols);
  check_data(routine, Argument("values", values));
  check_overlap(routine, {values_of(a.matrix), {"values", values}, {"X", x}});
  require(!inverse.apply || inverse.order == x.rows, routine, "M has order ", inverse.order, " but ", given);
  if (!a.apply) check_pattern(routine, "A", context, a.matrix);
  context.exec.fence();

  const Kokkos::Timer timer;
  sparse::Report report;
  report.history = {0};
  if (!x.empty()) {
    Search<T> search(context, which == sparse::Which::Smallest, a, inverse, x);
    if (inverse.failed_row == 0) {
      iterate(search, options, report);
    } else {
      report.history = {report.residual = search.restart()};
      report.status = Status::Breakdown, report.cause = inverse.failure;
    }
    if (report.status != Status::Breakdown)
      assign(context, whole(search.x()), x), copy_values(context, search.values(), values);
    context.exec.fence();
  }
  report.setup_seconds = inverse.seconds, report.solve_seconds = timer.seconds();
  return report;
}

template sparse::Report lobpcg(const Context&, sparse::Which, const Operator<Exec, Scalar>&,
                               const Inverse<Exec, Scalar>&, Matrix<Real<Scalar>>, Matrix<Scalar>,
                               const sparse::Options&);

}  // namespace gabbro::detail
