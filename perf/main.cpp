// gabbro-tester: times a routine beside its peers and checks its result.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <sstream>

#include "file.hpp"
#include "routine.hpp"

namespace gabbro::tester {

std::map<std::string, Routine>& routines() {
  static std::map<std::string, Routine> all;
  return all;
}

namespace {

using Words = std::vector<std::string>;

/// Refuses the flags that the routine would ignore.
void check_flags(const Options& options) {
  const auto require = [&](const std::string& flag, const std::string& names) {
    if ((" " + names + " ").find(" " + options.routine + " ") == std::string::npos)
      throw UsageError(flag + " is for these routines: " + names);
  };
  const std::string of_pairs = "hegvd hegvdx sygvd sygvdx",
                    eigensolvers = "heevd heevdx syevd syevdx " + of_pairs;
  if (options.factored) require("--factored", of_pairs);
  if (options.stages) require("--stages", eigensolvers);
  if (options.stage_times) require("--stage-times", eigensolvers + " gesvd");
  if (options.warmup_size) require("--warmup-size", eigensolvers + " gesvd");
  if (options.magma) {
    require(
        "--magma",
        eigensolvers +
            " trsm potrf getrf sytrf hetrf geqrf geqp3 gemm_batched trsm_batched potrf_batched getrf_batched "
            "getrf_nopiv_batched gesv_batched gesv_nopiv_batched gesvd_batched gbsv_batched");
  }
  if (options.hypre) require("--hypre", "amg amg3d");
  if (options.jacobi) require("--jacobi", "amg amg3d");
  if (options.bandwidth)
    require("--bandwidth", "gbsv gbsv_nopiv pbsv gbsv_batched gbsv_nopiv_batched pbsv_batched");
  if (options.offload) return require("--offload", "trsm potrf potrs posv getrf gesv geqrf gels");
  if (options.ngpu) return require("--ngpu", "gemm trsm potrf potrs posv getrf gesv geqrf gels");
  if (options.grid && GABBRO_HAS_MPI == 0) throw UsageError("--grid needs a build with GABBRO_BUILD_MPI");
  if (options.drop_in && GABBRO_HAS_SCALAPACK == 0)
    throw UsageError("--drop-in needs a build that has found ScaLAPACK");
  if (options.grid) require("--grid", "gemm trsm potrf potrs posv getrf gesv geqrf gels");
}

/// Fills in the defaults that depend on the routine, and refuses what it cannot run.
Options complete(Options options) {
  const auto found = routines().find(options.routine);
  if (options.routine.empty()) throw UsageError("name a routine; --list shows them, and --help the flags");
  if (found == routines().end())
    throw UsageError("there is no routine '" + options.routine + "'; --list shows them");
  const Routine& routine = found->second;
  check_flags(options);
  if (!options.matrix.file.empty() && (routine.shape == Routine::Shape::Grid || options.variable))
    throw UsageError(
        "--matrix takes a file only for the dense routines, without --variable; gabbro-solve has the sparse "
        "ones");
  if (!options.matrix.file.empty()) fit_to_file(options);
  const auto& built = routines().at("gemm").runs;
  if (options.precisions.empty()) options.precisions = built.count('d') != 0 ? 'd' : built.begin()->first;
  for (const char precision : options.precisions) {
    if (built.count(precision) == 0) {
      throw UsageError(std::string("precision ") + precision +
                       " is not among this build's GABBRO_PRECISIONS");
    }
  }
  if (options.sizes.empty()) options.sizes = parse_sizes(routine.is_batched() ? "8:32:8" : "500:2000:500");
  for (const Size& size : options.sizes) {
    if (options.variable && (!routine.is_batched() || size.m != size.n || size.m != size.k))
      throw UsageError("--variable is for batched routines, with one number for a size");
    if (routine.is_square() && size.m != size.n) {
      throw UsageError(options.routine + " needs a square size, not " + std::to_string(size.m) + "," +
                       std::to_string(size.n));
    }
  }
  options.layout(routine.is_batched());
  return options;
}

std::vector<Options> read_script(const std::string& path, const Words& arguments) {
  std::ifstream file(path);
  std::vector<Options> commands;
  Words added;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--script") {
      ++word;
    } else if (word->rfind("--script=", 0) != 0) {
      added.push_back(*word);
    }
  }
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    std::istringstream stream(line.substr(0, line.find('#')));
    Words words{std::istream_iterator<std::string>(stream), {}};
    if (words.empty()) continue;
    words.insert(words.end(), added.begin(), added.end());
    try {
      commands.push_back(complete(parse(words)));
    } catch (const UsageError& error) {
      throw UsageError(path + ":" + std::to_string(number) + ": " + error.what());
    }
  }
  if (commands.empty()) throw UsageError("--script: '" + path + "' cannot be read, or has no commands");
  return commands;
}

/// Returns whether every row was ok.
bool run(const Options& options, bool prints) {
  const Routine& routine = routines().at(options.routine);
  if (options.vendor && !vendor::exists)
    std::fputs("gabbro-tester: --vendor has no effect in a build without a GPU vendor's solvers\n", stderr);
  if (options.magma && !vendor::has_magma)
    std::fputs("gabbro-tester: --magma has no effect in a build without MAGMA\n", stderr);
  if (options.hypre && GABBRO_HAS_HYPRE == 0)
    std::fputs("gabbro-tester: --hypre has no effect in a build without hypre\n", stderr);
  if (options.stage_times && Kokkos::Profiling::profileLibraryLoaded())
    std::fputs("gabbro-tester: --stage-times has no effect while a Kokkos tool is loaded\n", stderr);
  bool all_ok = true;
  for (const char precision : options.precisions) {
    if (routine.runs.count(precision) == 0) {
      std::fprintf(stderr, "gabbro-tester: %s has no precision %c; see --list\n", options.routine.c_str(),
                   precision);
      continue;
    }
    bool is_first = true;
    for (const Size& size : options.sizes) {
      for (int repeat = 0; repeat < options.niter; ++repeat) {
        Row row = routine.runs.at(precision)(options, size);
        row.routine = options.routine, row.precision = precision, row.backend = Exec::name();
        if (prints) print_row(row, options, std::exchange(is_first, false));
        all_ok = all_ok && !row.has_failed(options.tolerance);
      }
    }
  }
  return all_ok;
}

int run(const Words& arguments) {
  const Options options = parse(arguments);
  if (!options.help.empty()) return std::fputs(options.help.c_str(), stdout), 0;
  if (options.version) return std::fputs(build_summary().c_str(), stdout), 0;
  if (options.list) {
    for (const auto& [name, routine] : routines()) std::printf("%-23s%s\n", name.c_str(), routine.summary);
    return 0;
  }
  const auto commands =
      options.script.empty() ? std::vector{complete(options)} : read_script(options.script, arguments);
#if GABBRO_HAS_MPI
  const MpiSession mpi(
      std::any_of(commands.begin(), commands.end(), [](const Options& o) { return o.grid; }));
  const bool prints = mpi.rank == 0;
#else
  const bool prints = true;
#endif
  int no_arguments = 0;
  char* none[] = {nullptr};
  const Kokkos::ScopeGuard kokkos(no_arguments, none);
  bool all_ok = true;
  for (const Options& command : commands) all_ok = run(command, prints) && all_ok;
  return all_ok ? 0 : 1;
}

}  // namespace
}  // namespace gabbro::tester

int main(int argc, char** argv) {
  try {
    const int status = gabbro::tester::run(std::vector<std::string>(argv + 1, argv + argc));
    gabbro::tester::flush_report();
    return status;
  } catch (const std::exception& error) {
    const std::string message = error.what();
    std::fprintf(stderr, "gabbro-tester: %s\n", message.substr(0, message.find('\n')).c_str());
    return dynamic_cast<const gabbro::tester::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
