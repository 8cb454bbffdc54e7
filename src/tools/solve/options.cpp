#include "options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <filesystem>

namespace gabbro::solve {
namespace {

const char* const footer =
    R"(A and b are Matrix Market files, which may be gzipped. LAPLACE2D n or LAPLACE3D n may stand for A.
Without b, it is all ones. Flags and their words may be in either case.

Exit status: 0 if solved, 1 if not, 2 for a wrong command line or file.
Example: gabbro-solve A.mtx b.mtx -o x.mtx)";

std::string uppered(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

template <class Names>
std::string listed(const Names& names) {
  return CLI::detail::join(names, ", ");
}

template <class Option, class Names>
std::optional<Option> find(const std::string& word, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), uppered(word));
  return found == names.end() ? std::optional<Option>() : static_cast<Option>(found - names.begin());
}

template <class Option, class Names>
std::optional<Option> choice(const char* flag, const std::optional<std::string>& word, const Names& names) {
  if (!word) return std::nullopt;
  if (const auto option = find<Option>(*word, names)) return option;
  throw UsageError(std::string(flag) + " is '" + *word + "' but must be one of " + listed(names));
}

/// MAGMA puts a P before the name of a solver that has a preconditioner.
void take_solver(const std::optional<std::string>& word, Options& options) {
  const std::string name = uppered(word.value_or("AUTO"));
  if (name == "AUTO") return;
  const auto plain =
      name.empty() || name[0] != 'P' ? std::nullopt : find<Solver>(name.substr(1), solver_names);
  const bool has_prefix = plain && *plain <= Solver::Tfqmr;
  options.solver = has_prefix ? plain : choice<Solver>("--solver", word, solver_names);
  if (has_prefix && !options.precond) options.precond = Precond::Best;
}

void take_operands(std::vector<std::string> words, Options& options) {
  if (words.empty()) throw UsageError("name a Matrix Market file, or LAPLACE2D n; --help has the rest");
  options.matrix = words[0];
  if (const std::string name = uppered(words[0]); name == "LAPLACE2D" || name == "LAPLACE3D") {
    const std::string size = words.size() > 1 ? words[1] : "";
    const auto [end, error] = std::from_chars(size.data(), size.data() + size.size(), options.grid);
    if (error != std::errc() || end != size.data() + size.size() || options.grid < 1)
      throw UsageError(name + " must be followed by the side of the grid, a whole number from 1 up");
    options.matrix = name + " " + size, options.grid_dimensions = name == "LAPLACE2D" ? 2 : 3;
    words.erase(words.begin());
  }
  if (words.size() > 2)
    throw UsageError("'" + words[2] + "' is one file too many; the solution goes after -o");
  if (words.size() == 2) options.rhs = words[1];
}

void check_files(const Options& options) {
  const auto are_one = [](const std::string& x, const std::string& y) {
    if (x.empty() || y.empty()) return false;
    std::error_code is_missing;
    const auto resolved = [&](const std::string& path) {
      const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path), is_missing);
      return whole.empty() ? std::filesystem::path(path) : whole;
    };
    return resolved(x) == resolved(y) || std::filesystem::equivalent(x, y, is_missing);
  };
  for (const auto& written : {options.output, options.left, options.plot}) {
    if (are_one(written, options.matrix) || are_one(written, options.rhs) || are_one(written, options.mass))
      throw UsageError("'" + written + "' is an input, and would be overwritten");
  }
  if (are_one(options.output, options.plot)) throw UsageError("-o and --plot name the same file");
  if (are_one(options.output, options.left)) throw UsageError("-o and --left name the same file");
  if (are_one(options.left, options.plot)) throw UsageError("--left and --plot name the same file");
}

void check_triplets(const Options& options) {
  if (!options.triplets) {
    if (!options.left.empty()) throw UsageError("--left is for singular vectors, and needs --svd");
    return;
  }
  if (options.eigenpairs || options.largest || !options.mass.empty())
    throw UsageError("--ev, --largest and --mass are for eigenproblems, and do not go with --svd");
  if (!options.rhs.empty())
    throw UsageError("--svd takes no right-hand side; --solver SVD solves a least-squares problem");
  if (options.solver.value_or(Solver::Svd) != Solver::Svd || options.wants_iteration())
    throw UsageError(
        "--svd has only a dense method, so leave out --solver and the flags of the iterative solvers");
}

void check_together(const Options& options) {
  const bool is_eigen = options.wants_eigenpairs(), has_mass = !options.mass.empty();
  if (is_eigen && options.solver && !is_eigensolver(*options.solver))
    throw UsageError("--ev and --largest are for --solver LOBPCG, HEEVDX or HEGVDX");
  if (is_eigen && !options.rhs.empty())
    throw UsageError("an eigenproblem has no right-hand side; a mass matrix goes after --mass");
  if (has_mass && !is_eigen) throw UsageError("--mass is for eigenproblems, and needs --ev");
  if (has_mass && options.solver == Solver::Heevdx)
    throw UsageError("HEEVDX takes no --mass; HEGVDX and LOBPCG do");
  if (!has_mass && options.solver == Solver::Hegvdx) throw UsageError("HEGVDX needs --mass");
  if (is_eigen && options.scaling.value_or(Scaling::None) != Scaling::None)
    throw UsageError("--mscale would change the eigenvalues");
  if (options.solver && is_dense(*options.solver) && options.wants_iteration())
    throw UsageError("--precond, --format, --mscale, --maxiter and --restart are for the iterative solvers");
  for (const double tolerance : {options.rtol.value_or(0), options.atol.value_or(0), options.inner_rtol}) {
    if (!(tolerance >= 0 && std::isfinite(tolerance)))
      throw UsageError("--rtol, --atol and --prtol must be numbers from 0 up");
  }
}

}  // namespace

Options parse(std::vector<std::string> arguments) {
  Options options;
  std::vector<std::string> operands;
  std::optional<std::string> solver, precond, scaling, format;
  const auto from = [](int least) { return CLI::Range(least, 1 << 30).description(""); };

  CLI::App app(
      "Solves A x = b, or finds eigenpairs or singular values, with a method that it picks unless it is told "
      "one.",
      "gabbro-solve");
  app.option_defaults()->take_last()->ignore_case();
  app.add_option("files", operands, "A.mtx [b.mtx]")->take_all();
  app.add_option("-o,--output", options.output,
                 "Where x goes, or the eigenvectors, or the right singular vectors");
  app.add_option("--solver", solver, listed(solver_names) + "; PCG and its like also pick a preconditioner");
  app.add_option("--precond", precond, listed(precond_names));
  app.add_option("--format", format, listed(format_names));
  app.add_option("--mscale", scaling, listed(scaling_names));
  app.add_option("--rtol", options.rtol, "Stop at |b - A x| <= rtol |b| (default 1e-10)");
  app.add_option("--atol", options.atol, "or at |b - A x| <= atol (default 0)");
  app.add_option("--maxiter", options.max_iterations,
                 "The most steps (default 10000, or 20 sqrt(n) if that is more)")
      ->check(from(0));
  app.add_option("--restart", options.restart,
                 "The restart of GMRES (default 50), or the s of IDR (default 4)")
      ->check(from(1));
  app.add_option("--ev", options.eigenpairs, "Find this many of the smallest eigenpairs")->check(from(1));
  app.add_flag("--largest", options.largest, "Find the largest instead");
  app.add_option("--mass", options.mass, "A positive definite B, for the eigenpairs of A x = w B x");
  app.add_option("--svd", options.triplets, "Find this many of the largest singular values")->check(from(1));
  app.add_option("--left", options.left, "Where the left singular vectors go");
  app.add_option("--blocksize", options.slice_height, "The rows of a slice of SELLP (default 32)")
      ->check(from(1));
  app.add_option("--pblocksize", options.block_size,
                 "The order of BJACOBI's blocks (default 16), or the unknowns of a node for AMG (1)")
      ->check(from(1));
  app.add_option("--plevels", options.levels, "The level of fill of ILU and IC (default 0)")->check(from(0));
  app.add_option("--piters", options.inner_iterations, "The most steps of an inner solver (default 25)")
      ->check(from(1));
  app.add_option("--prtol", options.inner_rtol, "The rtol of an inner solver (default 0.01)");
  app.add_flag("--json", options.json, "Print the report as one JSON object");
  app.add_option("--plot", options.plot, "Draw the convergence into this SVG file");
  app.add_flag("--version", options.version, "Say how this copy was built");
  app.footer(footer);

  std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    options.help = app.help();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (options.version || !options.help.empty()) return options;

  options.precond = choice<Precond>("--precond", precond, precond_names);
  options.scaling = choice<Scaling>("--mscale", scaling, scaling_names);
  options.format = choice<Format>("--format", format, format_names);
  take_solver(solver, options);
  take_operands(operands, options);
  check_files(options);
  check_triplets(options);
  check_together(options);
  return options;
}

}  // namespace gabbro::solve
