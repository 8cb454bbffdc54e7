// The terms in which the sparse routines are asked, and answer.
#pragma once

#include <functional>
#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gabbro::sparse {

enum class Method { Cg, Minres, Bicgstab, Gmres, Idr, Tfqmr, Lsqr, Refinement };
enum class Status { Converged, IterationLimit, Breakdown };
enum class Scale { UnitDiagonal, UnitRow, UnitColumn };
enum class Which { Smallest, Largest };
/// What an assembly does with an entry whose row or column is negative.
enum class Negative { Refuse, Skip };
enum class Smoother { Chebyshev, L1Jacobi };

/// A solve has converged once |b - A x| <= atol, or once |b - A x| <= rtol |b|, in the 2-norm. The latter
/// must also hold, within a factor of 4, after each row of the system is scaled to unit norm.
struct Options {
  std::optional<double> rtol{};  ///< By default 1e-10, or 1e-5 in single precision.
  double atol = 0;
  int max_iterations = 1000;
  int restart = 50;        ///< of GMRES
  int shadow_vectors = 4;  ///< the s of IDR(s)
  /// Called whenever the host checks convergence, which on a GPU is every few steps.
  std::function<void(int iteration, double residual)> monitor{};
  /// The method then iterates on a scaled copy of A. M, x and the tolerances are still those of A x = b.
  std::optional<Scale> scale{};
};

struct Report {
  Status status = Status::Converged;
  int iterations = 0;
  double residual = 0;         ///< |b - A x|, computed afresh from the x that is returned
  double normal_residual = 0;  ///< of LSQR: |A^H (b - A x)|, likewise
  /// The residual before the first step and after each. It is the method's own estimate, but the true one at
  /// each restart and at the end.
  std::vector<double> history{};
  double setup_seconds = 0;  ///< that the preconditioner took to make
  double solve_seconds = 0;
  std::string cause{};  ///< of a breakdown

  bool converged() const { return status == Status::Converged; }
};

/// How one system of a batch has ended.
struct Outcome {
  Status status;
  int iterations;
  double residual;  ///< |b - A x|, computed afresh from the x that is returned
};

struct AmgOptions {
  /// By default Chebyshev on each level that is nearly Hermitian, and l1-Jacobi on the others.
  std::optional<Smoother> smoother{};
  /// The degree of the Chebyshev polynomial, or the sweeps of l1-Jacobi, before and after each coarse
  /// correction.
  int degree = 2;
  /// The consecutive unknowns that belong to one node of the mesh.
  int block_size = 1;
  /// A connection is weak if it is under this share of the strongest one in its row.
  double threshold = 0.25;
  /// A level of no more rows is solved by a dense factorization.
  int coarsest_order = 200;
  /// Whether the matrices of the hierarchy are kept in single precision. Vectors keep that of A.
  bool single_precision = false;
};

/// The levels of a multigrid hierarchy, from the finest down.
struct AmgSummary {
  struct Level {
    Index rows, entries;
  };
  std::vector<Level> levels{};
  double operator_complexity = 1;  ///< the entries of all levels over those of the finest
  double grid_complexity = 1;      ///< the same for the rows
};

/// What the first lines of a Matrix Market file say.
struct MarketHeader {
  enum class Format { Coordinate, Array };
  enum class Field { Real, Integer, Complex, Pattern };
  enum class Symmetry { General, Symmetric, SkewSymmetric, Hermitian };

  Format format = Format::Coordinate;
  Field field = Field::Real;
  Symmetry symmetry = Symmetry::General;
  Index rows = 0, cols = 0;
  Index entries = 0;  ///< in the file, where a symmetry leaves out one triangle; a bound, if it does not say
};

/// How a matrix is to be written.
struct MarketOptions {
  std::optional<MarketHeader::Field> field{};  ///< By default Real or Complex, as the scalar is.
  MarketHeader::Symmetry symmetry = MarketHeader::Symmetry::General;
};

}  // namespace gabbro::sparse
