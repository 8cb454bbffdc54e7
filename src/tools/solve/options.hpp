// The command line of gabbro-solve.
#pragma once

#include <array>
#include <gabbro/sparse/types.hpp>

namespace gabbro::solve {

/// A mistake on the command line, or in how the files fit together. Its message is one line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The first are those of sparse::Method.
enum class Solver {
  Cg,
  Minres,
  Bicgstab,
  Gmres,
  Idr,
  Tfqmr,
  Lsqr,
  Iterref,
  Lobpcg,
  Cholesky,
  Ldl,
  Lu,
  Qr,
  Svd,
  Heevdx,
  Hegvdx
};
inline constexpr std::array solver_names{"CG",   "MINRES",  "BICGSTAB", "GMRES",    "IDR", "TFQMR",
                                         "LSQR", "ITERREF", "LOBPCG",   "CHOLESKY", "LDL", "LU",
                                         "QR",   "SVD",     "HEEVDX",   "HEGVDX"};
inline bool is_dense(Solver solver) { return solver >= Solver::Cholesky; }
inline bool is_eigensolver(Solver solver) { return solver == Solver::Lobpcg || solver >= Solver::Heevdx; }

/// The first are inner solvers, as in sparse::Method. Best is the best that can be made.
enum class Precond { Cg, Minres, Bicgstab, Gmres, Idr, Tfqmr, None, Jacobi, BlockJacobi, Ilu, Ic, Amg, Best };
inline constexpr std::array precond_names{"CG",     "MINRES",  "BICGSTAB", "GMRES", "IDR", "TFQMR", "NONE",
                                          "JACOBI", "BJACOBI", "ILU",      "IC",    "AMG", "AUTO"};

/// The first are those of sparse::Scale.
enum class Scaling { UnitDiagonal, UnitRow, UnitColumn, None };
inline constexpr std::array scaling_names{"UNITDIAG", "UNITROW", "UNITCOL", "NOSCALE"};

enum class Format { Csr, Ell, SlicedEll };
inline constexpr std::array format_names{"CSR", "ELL", "SELLP"};

inline const char* name_of(Solver solver) { return solver_names[static_cast<int>(solver)]; }
inline const char* name_of(Precond precond) { return precond_names[static_cast<int>(precond)]; }
inline const char* name_of(Scaling scaling) { return scaling_names[static_cast<int>(scaling)]; }
inline const char* name_of(Format format) { return format_names[static_cast<int>(format)]; }

struct Options {
  std::string matrix, rhs, mass, output, left, plot;
  int grid_dimensions = 0;  ///< of the Laplacian that stands for a file
  Index grid = 0;

  std::optional<Solver> solver;
  std::optional<Precond> precond;
  std::optional<Scaling> scaling;
  std::optional<Format> format;
  std::optional<double> rtol, atol;
  std::optional<int> max_iterations, restart, eigenpairs, triplets, block_size;
  int slice_height = 32, levels = 0, inner_iterations = 25;
  double inner_rtol = 0.01;
  bool largest = false, json = false, version = false;
  std::string help;  ///< Set if help was asked for.

  bool wants_eigenpairs() const { return eigenpairs || largest || (solver && is_eigensolver(*solver)); }
  bool has_rhs() const { return !wants_eigenpairs() && !triplets; }
  bool has_tolerance() const { return rtol || atol; }
  /// Whether a flag was given that only an iterative method has a use for.
  bool wants_iteration() const { return precond || format || scaling || max_iterations || restart; }
};

/// Throws UsageError.
Options parse(std::vector<std::string> arguments);

}  // namespace gabbro::solve
