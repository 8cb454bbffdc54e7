// LOBPCG (Knyazev, 2001) on a basis [X P W] that is kept orthonormal, whatever becomes of its rank. With a B,
// W is still made orthogonal in the ordinary way, and the small problem takes the basis to B's inner product.
// A pair that has converged stays in X but adds nothing to P or W, which is soft locking (Knyazev, Argentati,
// Lashuk and Ovtchinnikov, 2007).
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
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

/// R := A X - BX diag(values).
template <class T>
void set_residual(const Context& context, const Matrix<T>& ax, const Matrix<T>& bx, const Real<T>* values,
                  const Matrix<T>& r) {
  for_each(
      "gabbro::sparse::lobpcg", context, r.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < r.cols; ++j) r(i, j) = ax(i, j) - values[j] * bx(i, j);
      });
}

/// W := R with each row divided by the size of that row of A - value B, where a null B is the identity.
template <class T>
void divide_by_rows(const Context& context, const Matrix<T>& r, const T* a_sizes, const T* b_sizes,
                    const Real<T>* values, const Matrix<T>& w) {
  for_each(
      "gabbro::sparse::lobpcg", context, w.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < w.cols; ++j) {
          const Real<T> size =
              real_part(a_sizes[i]) + std::fabs(values[j]) * (b_sizes != nullptr ? real_part(b_sizes[i]) : 1);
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

  Search(const Context& context, bool rises, const Pencil<Exec, T>& pencil, const Inverse<Exec, T>& inverse,
         const Matrix<T>& guess)
      : context_(context), rises_(rises), pencil_(pencil), inverse_(inverse), n_(guess.rows), k_(guess.cols) {
    set_to(context_, s_, T(0));
    norm_of(context_, guess) == 0 ? randomize(context_, x()) : assign(context_, whole(guess), x());
    multiply_magnitudes<T>(context_, pencil_.a, nullptr, row_sizes_.data);
    if (pencil_.b) multiply_magnitudes<T>(context_, *pencil_.b, nullptr, b_sizes_);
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
    const Index width = for_active(kept_, [&](Index j, Index count, Index to) {
      precondition(j, columns(r_, j, count), columns(s_, to, count));
    });
    orthonormalize(context_, s_.first_cols(width), kept_, swaps_.data());
    extend(width, slot);
  }

  /// Judges the pairs as of the last check, and locks those that need no more work. Returns whether all are
  /// done.
  bool has_converged(double residual, double rtol, double atol) {
    if (residual <= atol) return true;
    const std::vector<R> norms = column_norms();
    const double scale = rtol * a_norm_ * *std::max_element(norms.begin() + k_, norms.begin() + 2 * k_);
    // A locked pair leaves most of the tolerance to the others, so that they can pass whatever it has.
    const double share = 0.5 / std::sqrt(k_);
    bool are_accurate = residual <= scale, needs_atol = atol >= scale;
    for (Index j = 0; j < k_; ++j) {
      const bool is_small = norms[j] <= share * scale;
      const bool passes = (is_small || are_accurate) && is_accurate(j, norms, rtol);
      is_locked_[j] = is_small && passes, are_accurate &= passes;
      needs_atol |= !passes && norms[j] <= share * atol;
    }
    // Pairs that were locked by different tests could together pass neither.
    for (Index j = 0; needs_atol && j < k_; ++j) is_locked_[j] = norms[j] <= share * atol;
    return are_accurate;
  }

  /// Waits for the residuals of the last steps.
  std::vector<R> check_convergence(int steps) {
    ritz_values_ = downloaded(context_, values_, solved_);
    for (const R value : ritz_values_) a_norm_ = std::fmax(a_norm_, std::fabs(value));
    std::vector<R> residuals = downloaded(context_, residuals_, steps);
    for (const int info : downloaded(context_, infos_, pencil_.b ? steps : 0)) has_definite_b &= info == 0;
    if (!has_definite_b) residuals.back() = HUGE_VALF;
    return residuals;
  }

  Matrix<T> x() const { return s_.first_cols(k_); }
  const R* values() const { return values_; }
  bool has_definite_b = true;

 private:
  /// Calls f(first pair, count, place) for each run of pairs that are not locked. Their places follow each
  /// other from `place` on. Returns the end of those.
  template <class F>
  Index for_active(Index place, const F& f) const {
    for (Index j = 0; j < k_;) {
      Index count = 0;
      while (j + count < k_ && count < max_columns && !is_locked_[j + count]) ++count;
      if (count > 0) f(j, count, place);
      place += count, j += max<Index>(count, 1);
    }
    return place;
  }

  void precondition(Index first, const Matrix<T>& r, const Matrix<T>& w) const {
    if (inverse_.apply_to_columns) return inverse_.apply_to_columns(context_, r.as_input(), w);
    if (inverse_.apply) return multiply<T>(context_, {{}, inverse_.apply}, r, w);
    is_graded_ ? divide_by_rows(context_, r, row_sizes_.data, b_sizes_, values_ + first, w)
               : assign(context_, whole(r), w);
  }

  /// Waits for those of R, of B X and of X, one after another.
  std::vector<R> column_norms() const {
    const Index count = pencil_.b ? 3 * k_ : k_;
    const Matrix<T>* const blocks[] = {&r_, &bs_, &s_};
    for (Index j = 0; j < count; ++j)
      lange(context_, Norm::Frobenius, whole(columns(*blocks[j / k_], j % k_, 1)), norms_ + j);
    std::vector<R> norms = downloaded(context_, norms_, count);
    norms.resize(3 * k_, 1);
    return norms;
  }

  /// Whether a residual is small beside its own eigenvalue, or as small as rounding allows. The error of an
  /// eigenvalue goes with the square of its residual.
  bool is_accurate(Index j, const std::vector<R>& norms, double rtol) {
    constexpr double eps = std::numeric_limits<R>::epsilon();
    const double residual = norms[j], value = std::fabs(ritz_values_[j]) * norms[k_ + j];
    if (residual <= std::sqrt(rtol) * value) return true;
    const auto terms = columns(spare_, k_, 1);
    multiply_magnitudes<T>(context_, pencil_.a, s_.address(0, j), terms.data);
    const double size = norm_of(context_, terms) + lightest_row_ * norms[2 * k_ + j];
    const bool is_zero = value <= 4 * eps * size;  // and so has no digits left to gain
    if (residual <= max(30 * eps, is_zero ? rtol : 0) * size) return true;
    updates_products_ = false;
    return false;
  }

  /// Multiplies the new columns of the basis by A and B, and takes the best X and P from its first `width`.
  void extend(Index width, int slot) {
    const Index first = updates_products_ ? kept_ : 0;
    const auto fresh = [&](const Matrix<T>& basis) { return columns(basis, first, width - first); };
    multiply(context_, pencil_.a, fresh(s_), fresh(as_));
    if (pencil_.b) multiply(context_, *pencil_.b, fresh(s_), fresh(bs_));
    const Matrix<T> z = rayleigh_ritz(width, slot);
    const auto turn = [&](const Matrix<T>& basis) {
      set_product(context_, basis.first_cols(width), z, spare_.first_cols(kept_));
      assign(context_, whole(spare_.first_cols(kept_)), basis.first_cols(kept_));
    };
    turn(s_), turn(as_);
    if (pencil_.b) turn(bs_);
    set_residual(context_, as_, bs_, values_, r_);
    lange(context_, Norm::Frobenius, whole(r_), residuals_ + slot);
  }

  /// The combinations of the basis that are the next X and P. With S^H B S = L L^H, the basis S L^-H is
  /// orthonormal in B's inner product, and its first columns still span the old X.
  Matrix<T> rayleigh_ritz(Index width, int slot) {
    const auto h = h_.block(0, 0, width, width), z = z_.block(0, 0, width, width),
               l = l_.block(0, 0, width, width);
    const auto solve = [&](Side side, Op op, const Matrix<T>& with) {
      trsm(context_, side, Uplo::Lower, op, Diag::NonUnit, T(1), l.as_input(), with);
    };
    set_product(context_, s_.first_cols(width).adjoint(), as_.first_cols(width), h);
    if (pencil_.b) {
      set_product(context_, s_.first_cols(width).adjoint(), bs_.first_cols(width), l);
      posv(context_, Uplo::Lower, l, l.first_cols(0), infos_ + slot);
      solve(Side::Left, Op::NoTrans, h), solve(Side::Right, Op::ConjTrans, h);
    }
    diagonalize(context_, h, rises_, values_, z);
    solved_ = width, kept_ = k_;

    if (width > k_ && width_ < n_) {  // P is what the new X has taken from outside the old
      kept_ = for_active(k_, [&](Index j, Index count, Index to) {
        set_to(context_, z.block(0, to, k_, count), T(0));
        assign(context_, whole(z.block(k_, j, width, count)), z.block(k_, to, width, count));
      });
      orthonormalize(context_, z.first_cols(kept_), k_);
    }
    if (pencil_.b) solve(Side::Left, Op::ConjTrans, z.first_cols(kept_));
    return z.first_cols(kept_);
  }

  const Context& context_;
  bool rises_;
  const Pencil<Exec, T>& pencil_;
  const Inverse<Exec, T>& inverse_;
  Index n_, k_, width_ = min(3 * k_, n_);
  Index kept_ = 0, solved_ = 0;   ///< the columns of X and P, and the order of the last small problem
  bool updates_products_ = true;  ///< rather than taking them afresh, which the last digits need
  bool is_graded_ = false;        ///< Some rows of A are far larger than others.
  double lightest_row_ = 0, a_norm_ = 0;
  std::vector<R> ritz_values_;
  std::vector<bool> is_locked_ = std::vector<bool>(k_);
  Array<Index> swaps_;
  Workspace workspace_{context_};
  Matrix<T> row_sizes_ = workspace_.matrix<T>(n_, 1);
  T* b_sizes_ = pencil_.b ? workspace_.matrix<T>(n_, 1).data : nullptr;
  Matrix<T> s_ = workspace_.matrix<T>(n_, width_), as_ = workspace_.matrix<T>(n_, width_);
  Matrix<T> bs_ = pencil_.b ? workspace_.matrix<T>(n_, width_) : s_;
  Matrix<T> spare_ = workspace_.matrix<T>(n_, 2 * k_), r_ = spare_.first_cols(k_);
  Matrix<T> h_ = workspace_.matrix<T>(width_, width_), z_ = workspace_.matrix<T>(width_, width_);
  Matrix<T> l_ = workspace_.matrix<T>(width_, width_);
  R *values_ = workspace_.matrix<R>(width_, 1).data, *norms_ = workspace_.matrix<R>(3 * k_, 1).data;
  R* residuals_ = workspace_.matrix<R>(steps_between_checks, 1).data;
  int* infos_ = workspace_.matrix<int>(steps_between_checks, 1).data;
};

template <class T>
void iterate(Search<T>& search, const sparse::Options& options, sparse::Report& report) {
  const auto goes_on = [&] {
    const double residual = report.history.back();
    report.status = !std::isfinite(residual) ? Status::Breakdown
                    : search.has_converged(residual, rtol_of<T>(options), options.atol)
                        ? Status::Converged
                        : Status::IterationLimit;
    return report.status == Status::IterationLimit && report.iterations < options.max_iterations;
  };
  report.history = {search.restart()};
  while (goes_on()) {
    do {
      const int steps = min(Search<T>::steps_between_checks, options.max_iterations - report.iterations);
      for (int slot = 0; slot < steps; ++slot) search.step(slot);
      for (const double residual : search.check_convergence(steps)) report.history.push_back(residual);
      report.iterations += steps;
      if (options.monitor) options.monitor(report.iterations, report.history.back());
    } while (goes_on());
    report.history.back() = search.restart();
  }
  report.residual = report.history.back();
  if (report.status == Status::Breakdown)
    report.cause = search.has_definite_b ? "the residual is not finite" : "B is not positive definite";
}

}  // namespace

template <class Space, class T>
sparse::Report lobpcg(const ContextFor<Space>& context, sparse::Which which, const Pencil<Space, T>& pencil,
                      const Inverse<Space, T>& inverse, Matrix<Real<T>> values, Matrix<T> x,
                      const sparse::Options& options) {
  const char* const routine = "sparse::lobpcg";
  const Operator<Space, T>& a = pencil.a;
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
  if (pencil.b && !pencil.b->apply) {
    const Sparse<const T>& b = pencil.b->matrix;
    require(b.rows == x.rows && b.cols == x.rows, routine, "B is ", b.rows, " x ", b.cols, " but ", given);
    check_overlap(routine, {values_of(b, "B"), {"values", values}, {"X", x}});
    check_pattern(routine, "B", context, b);
  }
  context.exec.fence();

  const Kokkos::Timer timer;
  sparse::Report report;
  report.history = {0};
  if (!x.empty()) {
    Search<T> search(context, which == sparse::Which::Smallest, pencil, inverse, x);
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

template sparse::Report lobpcg(const Context&, sparse::Which, const Pencil<Exec, Scalar>&,
                               const Inverse<Exec, Scalar>&, Matrix<Real<Scalar>>, Matrix<Scalar>,
                               const sparse::Options&);

}  // namespace gabbro::detail
