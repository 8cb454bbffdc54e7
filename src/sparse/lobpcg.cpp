// LOBPCG on a basis [X P W] that Householder's reflectors keep orthonormal, whatever becomes of its rank.
#include <gabbro/detail/reflections.hpp>
#include <sparse/checks.hpp>
#include <sparse/cycle.hpp>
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

/// Makes the columns from `first` on orthonormal, and orthogonal to those before, with the same span or a
/// wider.
template <class T>
void orthonormalize(const Exec& exec, const Matrix<T>& a, Index first) {
  Workspace workspace(exec);
  const auto factors = workspace.matrix<T>(a.rows, a.cols), tau = workspace.matrix<T>(a.cols, 1);
  const auto rest = a.from(0, first);
  if (rest.empty()) return;
  assign(exec, whole(a), factors);
  geqrf(exec, factors, tau);
  set_to(exec, rest.first_rows(first), T(0));
  assign(exec, constant(a.from(first, first), T(0), T(1)), a.from(first, first));
  ormqr(exec, Side::Left, Op::NoTrans, factors.as_input(), tau.as_input(), rest);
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
  }

  /// Starts afresh from X, which sheds the rounding that the updates of A X have gathered. Returns the
  /// residual.
  double restart() {
    orthonormalize(exec_, x(), 0);
    kept_ = 0;
    extend(k_, 0);
    return look(1)[0];
  }

  /// Queues one.
  void step(int slot) {
    const Index width = least(kept_ + k_, n_);
    const bool is_all = width_ == n_;  // Then W is whatever X leaves, and one step is enough.
    for (Index j = 0; j < width - kept_; ++j) {
      if (inverse_.apply) inverse_.apply(exec_, r_.address(0, j), s_.address(0, kept_ + j));
    }
    if (!inverse_.apply)
      assign(exec_, whole(r_.first_cols(width - kept_)), columns(s_, kept_, width - kept_));
    orthonormalize(exec_, s_.first_cols(is_all ? n_ : width), kept_);
    extend(is_all ? n_ : width, slot);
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
    for (Index j = kept_; j < width; ++j) multiply(exec_, a_, s_.address(0, j), as_.address(0, j));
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
  Index kept_ = 0, solved_ = 0;  ///< the columns of X and P, and the order of the last small problem
  Workspace workspace_{exec_};
  Matrix<T> s_ = workspace_.matrix<T>(n_, width_), as_ = workspace_.matrix<T>(n_, width_);
  Matrix<T> spare_ = workspace_.matrix<T>(n_, 2 * k_), r_ = spare_.first_cols(k_);
  Matrix<T> h_ = workspace_.matrix<T>(width_, width_), z_ = workspace_.matrix<T>(width_, width_);
  R* values_ = workspace_.matrix<R>(width_, 1).data;
  R* residuals_ = workspace_.matrix<R>(steps_to_a_look, 1).data;
};

template <class T>
void iterate(Search<T>& search, const sparse::Options& options, sparse::Report& report) {
  const auto target = [&] { return most(options.atol, rtol_of<T>(options) * search.a_norm); };
  const auto goes_on = [&] {
    return report.history.back() > target() && std::isfinite(report.history.back()) &&
           report.iterations < options.max_iterations;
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
  if (report.residual > target()) report.status = Status::IterationLimit;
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
  check_square(routine, a.matrix);
  check_vectors(routine, a.matrix, given, given);
  require(x.cols <= x.rows, routine, given, " but must not have more columns than rows");
  check_array(routine, "values", values.rows, x.cols);
  check_data(routine, Argument("values", values));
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
