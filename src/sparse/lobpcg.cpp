// LOBPCG (Knyazev, 2001) on a basis [X P W] that is kept orthonormal, whatever becomes of its rank.
#include <sparse/checks.hpp>
#include <sparse/cycle.hpp>
#include <sparse/magnitudes.hpp>
#include <sparse/orthonormalize.hpp>
#include <sparse/rotations.hpp>
#include <sparse/structure.hpp>

namespace gabbro::detail {
namespace {

using sparse::Status;

template <class T>
Matrix<T> columns(const Matrix<T>& a, Index first, Index count) {
  return a.block(0, first, a.rows, count);
}

template <class T>
void set_product(const Exec& exec, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& c) {
  gemm(exec, T(1), a.as_input(), b.as_input(), T(0), c);
}

template <class T>
void randomize(const Exec& exec, const Matrix<T>& x) {
  for_each(
      "gabbro::sparse::lobpcg", exec, x.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < x.cols; ++j) x(i, j) = noise<T>(i * x.cols + j);
      });
}

/// R := A X - X diag(values).
template <class T>
void set_residual(const Exec& exec, const Matrix<T>& ax, const Matrix<T>& x, const Real<T>* values,
                  const Matrix<T>& r) {
  for_each(
      "gabbro::sparse::lobpcg", exec, r.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < r.cols; ++j) r(i, j) = ax(i, j) - values[j] * x(i, j);
      });
}

/// W := R with each row divided by the size of that row of A - value I.
template <class T>
void divide_by_rows(const Exec& exec, const Matrix<T>& r, const T* row_sizes, const Real<T>* values,
                    const Matrix<T>& w) {
  for_each(
      "gabbro::sparse::lobpcg", exec, w.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < w.cols; ++j) {
          const Real<T> size = real_part(row_sizes[i]) + std::fabs(values[j]);
          w(i, j) = size > 0 ? r(i, j) / size : T(0);
        }
      });
}

template <class R>
void copy_values(const Exec& exec, const R* from, const Matrix<R>& to) {
  for_each(
      "gabbro::sparse::lobpcg", exec, to.rows, GABBRO_LAMBDA(Index i) { to(i, 0) = from[i]; });
}

template <class T>
class Search {
 public:
  using R = Real<T>;
  static constexpr int steps_to_a_look = backend::is_gpu ? 4 : 1;

  Search(const Exec& exec, bool rises, const Operator<Exec, T>& a, const Inverse<Exec, T>& inverse,
         const Matrix<T>& guess)
      : exec_(exec), rises_(rises), a_(a), inverse_(inverse), n_(guess.rows), k_(guess.cols) {
    set_to(exec_, s_, T(0));
    norm_of(exec_, guess) == 0 ? randomize(exec_, x()) : assign(exec_, whole(guess), x());
    multiply_magnitudes<T>(exec_, a_, nullptr, row_sizes_.data);
    lightest_row_ = smallest_size(exec_, row_sizes_);
    is_graded_ = largest_size(exec_, row_sizes_) > 1e4 * lightest_row_;
    if (is_graded_) swaps_ = lightest_rows_first(exec_, row_sizes_, width_);
  }

  /// Starts afresh from X, which sheds the rounding that the updates of A X have gathered. Returns the
  /// residual.
  double restart() {
    orthonormalize(exec_, x(), 0, swaps_.data());
    kept_ = 0;
    extend(k_, 0);
    return look(1)[0];
  }

  /// Queues one.
  void step(int slot) {
    if (width_ == n_) {  // The basis can be the whole space, and one step is enough.
      assign(exec_, constant(s_, T(0), T(1)), s_);
      kept_ = 0;
      return extend(n_, slot);
    }
    const auto w = columns(s_, kept_, k_);
    if (inverse_.apply) {
      for (Index j = 0; j < k_; ++j) inverse_.apply(exec_, r_.address(0, j), w.address(0, j));
    } else {
      is_graded_ ? divide_by_rows(exec_, r_, row_sizes_.data, values_, w) : assign(exec_, whole(r_), w);
    }
    orthonormalize(exec_, s_.first_cols(kept_ + k_), kept_, swaps_.data());
    extend(kept_ + k_, slot);
  }

  /// Whether each residual is small beside its own eigenvalue, or as small as rounding allows. The error of
  /// an eigenvalue goes with the square of its residual.
  bool has_accurate_pairs(double rtol) {
    constexpr double eps = std::numeric_limits<R>::epsilon();
    const std::vector<R> values = downloaded(exec_, values_, k_);
    const auto terms = columns(spare_, k_, 1);
    for (Index j = k_ - 1; j >= 0; --j) {
      const double residual = norm_of(exec_, columns(r_, j, 1)), value = std::fabs(values[j]);
      if (residual <= std::sqrt(rtol) * value) continue;
      multiply_magnitudes<T>(exec_, a_, s_.address(0, j), terms.data);
      const double size = norm_of(exec_, terms) + lightest_row_;
      const bool is_zero = value <= 4 * eps * size;  // and so has no digits left to gain
      if (residual <= most(30 * eps, is_zero ? rtol : 0) * size) continue;
      updates_products_ = false;
      return false;
    }
    return true;
  }

  /// Waits for the residuals of the last steps.
  std::vector<R> look(int steps) {
    for (const R value : downloaded(exec_, values_, solved_)) a_norm = std::fmax(a_norm, std::fabs(value));
    return downloaded(exec_, residuals_, steps);
  }

  Matrix<T> x() const { return s_.first_cols(k_); }
  const R* values() const { return values_; }
  double a_norm = 0;

 private:
  /// Multiplies the new columns of the basis by A, and takes the best X and P from its first `width`.
  void extend(Index width, int slot) {
    for (Index j = updates_products_ ? kept_ : 0; j < width; ++j)
      multiply(exec_, a_, s_.address(0, j), as_.address(0, j));
    const auto h = h_.block(0, 0, width, width), z = z_.block(0, 0, width, width);
    set_product(exec_, s_.first_cols(width).adjoint(), as_.first_cols(width), h);
    diagonalize(exec_, h, rises_, values_, z);
    solved_ = width, kept_ = width >= 2 * k_ && width_ < n_ ? 2 * k_ : k_;

    if (kept_ > k_) {  // P is what the new X has taken from outside the old
      set_to(exec_, z.block(0, k_, k_, k_), T(0));
      assign(exec_, whole(z.block(k_, 0, width, k_)), z.block(k_, k_, width, k_));
      orthonormalize(exec_, z.first_cols(kept_), k_);
    }
    for (Matrix<T>* const basis : {&s_, &as_}) {
      set_product(exec_, basis->first_cols(width), z.first_cols(kept_), spare_.first_cols(kept_));
      assign(exec_, whole(spare_.first_cols(kept_)), basis->first_cols(kept_));
    }
    set_residual(exec_, as_, s_, values_, r_);
    lange(exec_, Norm::Frobenius, whole(r_), residuals_ + slot);
  }

  const Exec& exec_;
  bool rises_;
  const Operator<Exec, T>& a_;
  const Inverse<Exec, T>& inverse_;
  Index n_, k_, width_ = least(3 * k_, n_);
  Index kept_ = 0, solved_ = 0;   ///< the columns of X and P, and the order of the last small problem
  bool updates_products_ = true;  ///< rather than taking them afresh, which the last digits need
  bool is_graded_ = false;        ///< Some rows of A are far larger than others.
  double lightest_row_ = 0;
  Array<Index> swaps_;
  Workspace workspace_{exec_};
  Matrix<T> row_sizes_ = workspace_.matrix<T>(n_, 1);
  Matrix<T> s_ = workspace_.matrix<T>(n_, width_), as_ = workspace_.matrix<T>(n_, width_);
  Matrix<T> spare_ = workspace_.matrix<T>(n_, 2 * k_), r_ = spare_.first_cols(k_);
  Matrix<T> h_ = workspace_.matrix<T>(width_, width_), z_ = workspace_.matrix<T>(width_, width_);
  R* values_ = workspace_.matrix<R>(width_, 1).data;
  R* residuals_ = workspace_.matrix<R>(steps_to_a_look, 1).data;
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
    const int steps = least(Search<T>::steps_to_a_look, options.max_iterations - report.iterations);
    for (int slot = 0; slot < steps; ++slot) search.step(slot);
    for (const double residual : search.look(steps)) report.history.push_back(residual);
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
sparse::Report lobpcg(const Space& exec, sparse::Which which, const Operator<Space, T>& a,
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
  if (!a.apply) check_pattern(routine, "A", exec, a.matrix);
  exec.fence();

  const Kokkos::Timer timer;
  sparse::Report report;
  report.history = {0};
  if (!x.empty()) {
    Search<T> search(exec, which == sparse::Which::Smallest, a, inverse, x);
    if (inverse.failed_row == 0) {
      iterate(search, options, report);
    } else {
      report.history = {report.residual = search.restart()};
      report.status = Status::Breakdown, report.cause = inverse.failure;
    }
    if (report.status != Status::Breakdown)
      assign(exec, whole(search.x()), x), copy_values(exec, search.values(), values);
    exec.fence();
  }
  report.setup_seconds = inverse.seconds, report.solve_seconds = timer.seconds();
  return report;
}

template sparse::Report lobpcg(const Exec&, sparse::Which, const Operator<Exec, Scalar>&,
                               const Inverse<Exec, Scalar>&, Matrix<Real<Scalar>>, Matrix<Scalar>,
                               const sparse::Options&);

}  // namespace gabbro::detail
