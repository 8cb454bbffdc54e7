// What gabbro-solve has found and done, and how it tells that.
#pragma once

#include <chrono>

#include "options.hpp"

namespace gabbro::solve {

/// What the choice of a method goes by.
struct Traits {
  Index rows = 0, cols = 0, entries = 0;
  bool is_complex = false;
  bool is_hermitian = false, is_symmetric = false, has_positive_diagonal = false;
  bool is_badly_scaled = false;  ///< The sizes of two rows differ by more than 1000 times.
  bool is_graded = false;  ///< They differ so much that the rounding of one leaves the other few digits.
  bool has_zero_row_sums = false;  ///< as a Laplacian with Neumann boundaries has
  /// Most rows sum to nearly zero, and have few entries with the sign of the diagonal, which is positive.
  bool is_like_diffusion = false;
  std::optional<Index> empty_row{}, empty_column{};  ///< the first that has nothing but zeros

  bool is_square() const { return rows == cols; }
  bool is_tall() const { return rows > cols; }
  /// Whether the rows of a least-squares problem have very different weights, which no scaling may change.
  bool is_stiff() const { return is_tall() && is_badly_scaled; }
  std::string structure() const;
};

struct Plan {
  Solver solver;
  std::string why;
  Precond precond = Precond::None;
  Scaling scaling = Scaling::None;
  bool is_for_singular = false;  ///< It is tried only once A has turned out to be singular.
  bool is_for_slow = false;      ///< It is tried only if the steps of the last have run out.
  bool is_a_guess = false;       ///< It gets few steps, since it is either quick or of no use.
};

enum class Status { Solved, Singular, IterationLimit, Breakdown };

/// With several right-hand sides, the norms are Frobenius norms, and the history is that of the last.
struct Attempt {
  Plan plan;
  Status status = Status::Solved;
  std::string cause{};
  std::vector<std::string> notes{};
  int iterations = 0;
  std::optional<double> residual{}, relative_residual{}, backward_error{}, rcond{};
  std::optional<Index> rank{};
  std::vector<double> history{}, eigenvalues{}, singular_values{};
  double setup_seconds = 0, solve_seconds = 0;

  void fail(Status how, std::string why) { status = how, cause = std::move(why); }
};

/// Text comes as things happen, and JSON at the end.
class Reporter {
 public:
  explicit Reporter(const Options& options) : options_(options) {}

  void describe(const Traits& traits, const std::string& scalar, const std::string& backend,
                double read_seconds);
  void begin(const Plan& plan) const;
  /// One line on a terminal, which overwrites itself.
  void show_progress(int iteration, double relative_residual);
  void end(const Attempt& attempt);
  void finish() const;

 private:
  const Options& options_;
  Traits traits_;
  std::string scalar_, backend_;
  double read_seconds_ = 0;
  std::vector<Attempt> attempts_;
  std::chrono::steady_clock::time_point last_shown_{};
};

/// An SVG image of the residual against the step.
std::string plot(const std::string& title, const std::vector<double>& history);

}  // namespace gabbro::solve
