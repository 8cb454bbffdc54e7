#include "options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <map>

namespace gabbro::tester {
namespace {

const char* const footer = R"(MAGMA's switches:
  -L -U                       lower (default) or upper triangle
  -SL -SR                     A on the left (default) or the right
  -DN -DU                     non-unit (default) or unit diagonal
  -JV -JN                     eigenvectors or singular vectors too (default), or the values alone
  -T -C                       transpose or conjugate-transpose A
  -NN -NT -NC -TN ... -CC     the same for A and B

Matrix kinds:
  rand rands randn            uniform on (0, 1), uniform on (-1, 1) (default), normal
  zero identity
  diag poev svd               diagonal, positive definite or general, of condition --cond; with
                              _geo (default), _arith, _cluster0, _cluster1 or _logrand for the spectrum
  Add _dominant to a random kind, and _small or _large to any.
  FILE.mtx                    a Matrix Market file, which also gives the size

Exit status: 0 if every row is ok, 1 if one failed or could not run, 2 for a wrong command line.
Example: gabbro-tester potrf -n 1000:4000:1000 -U --precision z --lapack --vendor)";

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) c == separator ? void(parts.emplace_back()) : parts.back().push_back(c);
  return parts;
}

Index whole_number(const std::string& text, const std::string& context, Index most = (Index{1} << 40)) {
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < 0 || value > most) {
    throw UsageError(context + ": '" + text + "' is not a whole number from 0 to " + std::to_string(most));
  }
  return value;
}

/// The values of "start[:end:step]". A step is added, or with a leading 'x' multiplied.
std::vector<Index> parse_range(const std::string& text, const std::string& context) {
  const auto parts = split(text, ':');
  const Index start = whole_number(parts[0], context);
  if (parts.size() == 1) return {start};
  if (parts.size() != 3) throw UsageError(context + ": a range is start:end:step");
  const Index end = whole_number(parts[1], context);
  const char kind = parts[2].empty() ? '+' : parts[2][0];
  const Index step = whole_number(parts[2].substr(kind == 'x' || kind == '-' ? 1 : 0), context, 1 << 22);
  if (start == end) return {start};
  const auto next = [&](Index value) {
    return kind == 'x' ? value * step : kind == '-' ? value - step : value + step;
  };
  if (next(start) == start || (next(start) > start) != (end > start) || (kind == 'x' && step == 0)) {
    throw UsageError(context + ": that step never gets from " + parts[0] + " to " + parts[1]);
  }
  std::vector<Index> values;
  for (Index value = start; end > start ? value <= end : value >= end; value = next(value)) {
    if (values.size() == 100000) throw UsageError(context + ": more than 100000 sizes");
    values.push_back(value);
  }
  return values;
}

/// A number, and whether it had a unit of bytes.
std::pair<Index, bool> parse_amount(const std::string& text, const std::string& context) {
  const std::map<std::string, int> shifts{{"KiB", 10}, {"MiB", 20}, {"GiB", 30}};
  const auto unit = text.size() > 3 ? shifts.find(text.substr(text.size() - 3)) : shifts.end();
  if (unit == shifts.end()) return {whole_number(text, context), false};
  return {whole_number(text.substr(0, text.size() - 3), context, 1 << 20) << unit->second, true};
}

std::pair<int, int> parse_grid(const std::string& text) {
  const auto parts = split(text, 'x');
  if (parts.size() != 2) throw UsageError("--grid: '" + text + "' is not like 2x3");
  return {whole_number(parts[0], "--grid", 1 << 24), whole_number(parts[1], "--grid", 1 << 24)};
}

/// Takes one of MAGMA's switches, which no option parser would: several letters behind a single dash.
bool take_switch(const std::string& word, Options& options) {
  const std::map<char, Op> ops{{'N', Op::NoTrans}, {'T', Op::Trans}, {'C', Op::ConjTrans}};
  if (word == "-L" || word == "-U") {
    options.uplo = options.part = word == "-L" ? Uplo::Lower : Uplo::Upper;
  } else if (word == "-SL" || word == "-SR") {
    options.side = word == "-SL" ? Side::Left : Side::Right;
  } else if (word == "-DN" || word == "-DU") {
    options.diag = word == "-DN" ? Diag::NonUnit : Diag::Unit;
  } else if (word == "-JV" || word == "-JN") {
    options.job = word == "-JV" ? Job::Vectors : Job::Values;
  } else if (word == "-T" || word == "-C") {
    options.op_a = ops.at(word[1]);
  } else if (word.size() == 3 && word[0] == '-' && ops.count(word[1]) != 0 && ops.count(word[2]) != 0) {
    options.op_a = ops.at(word[1]), options.op_b = ops.at(word[2]);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::vector<Size> parse_sizes(const std::string& text) {
  const std::string context = "size '" + text + "'";
  std::vector<std::vector<Index>> ranges;
  std::size_t count = 1;
  for (const auto& part : split(text, ',')) {
    ranges.push_back(parse_range(part, context));
    if (ranges.back().size() > 1)
      count = count > 1 ? std::min(count, ranges.back().size()) : ranges.back().size();
  }
  if (ranges.size() > 3) throw UsageError(context + ": at most three numbers, m,n,k");
  std::vector<Size> sizes;
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = [&](std::size_t axis) {
      const auto& range = ranges[std::min(axis, ranges.size() - 1)];
      return range[std::min(i, range.size() - 1)];
    };
    sizes.push_back({value(0), value(1), value(2)});
  }
  return sizes;
}

MatrixKind parse_matrix_kind(const std::string& text) {
  using Entries = MatrixKind::Entries;
  using Spectrum = MatrixKind::Spectrum;
  const std::map<std::string, Entries> entries{{"rand", Entries::Uniform},  {"randu", Entries::Uniform},
                                               {"rands", Entries::Signed},  {"randn", Entries::Normal},
                                               {"zero", Entries::Zero},     {"identity", Entries::Identity},
                                               {"diag", Entries::Diagonal}, {"poev", Entries::Hermitian},
                                               {"spd", Entries::Hermitian}, {"svd", Entries::General}};
  const std::map<std::string, Spectrum> spectra{{"arith", Spectrum::Arithmetic},
                                                {"geo", Spectrum::Geometric},
                                                {"cluster0", Spectrum::OneLarge},
                                                {"cluster1", Spectrum::OneSmall},
                                                {"logrand", Spectrum::LogRandom}};
  MatrixKind kind;
  if (text.find_first_of("./") != std::string::npos) return kind.file = text, kind;
  const auto words = split(text, '_');
  const auto unknown = [&] { return UsageError("--matrix: '" + text + "' is not a kind that --help lists"); };
  if (entries.count(words[0]) == 0) throw unknown();
  kind.entries = entries.at(words[0]);
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (kind.has_spectrum() && spectra.count(*word) != 0) {
      kind.spectrum = spectra.at(*word);
    } else if (kind.is_random() && *word == "dominant") {
      kind.dominant = true;
    } else if (*word == "small" || *word == "large") {
      kind.scale = *word == "small" ? MatrixKind::Scale::Small : MatrixKind::Scale::Large;
    } else {
      throw unknown();
    }
  }
  return kind;
}

Layout Options::layout(bool is_batched) const {
  if (layout_name == "col") return Layout::ColumnMajor;
  if (layout_name == "row" || layout_name == "right") return Layout::RowMajor;
  if (layout_name == "stride") return Layout::Strided;
  if (layout_name == "left") return is_batched ? Layout::Interleaved : Layout::ColumnMajor;
  if (!is_batched) throw UsageError("--layout " + layout_name + " is for batched routines");
  return layout_name == "pointers" ? Layout::Pointers : Layout::Interleaved;
}

Options parse(const std::vector<std::string>& arguments) {
  Options options;
  std::vector<std::string> sizes;
  std::string batch = "300";
  std::string matrix;
  std::string norm = "one";
  std::optional<double> condition;
  std::optional<std::string> budget, grid;
  const auto at_least = [](Index least) { return CLI::Range(least, Index{1} << 30); };

  CLI::App app("Times a routine of Gabbro beside its peers, and checks its result.", "gabbro-tester");
  app.option_defaults()->take_last();
  app.add_option("routine", options.routine, "One of those that --list shows");
  app.add_option("-n,-N,--range", sizes, "A size, or start:end:step for any of its numbers; repeatable")
      ->type_name("m[,n[,k]]")
      ->allow_extra_args(false)
      ->take_all();
  app.add_option("--precision", options.precisions, "s, d (default), c or z; or several, as in dz");
  app.add_option(
         "--layout", options.layout_name,
         "col (default), row, Kokkos' left, right or stride; for batches also interleaved or pointers")
      ->check(CLI::IsMember({"col", "row", "left", "right", "stride", "interleaved", "pointers"})
                  .description(""));
  app.add_option("--nrhs", options.nrhs, "Right-hand sides (default 1; for trsm, from the size)")
      ->check(at_least(0).description(""));
  app.add_option("--bandwidth", options.bandwidth, "Diagonals of a band matrix on each side (default 2)")
      ->check(at_least(0).description(""));
  app.add_option("--norm", norm, "max, one (default), inf or fro")
      ->check(CLI::IsMember(std::vector<std::string>(norm_names, norm_names + 4)).description(""));
  app.add_option("--itype", options.itype, "The generalized eigenproblem: 1 (default), 2 or 3")
      ->check(CLI::Range(1, 3).description(""));
  app.add_flag("--factored", options.factored, "Give hegvd and hegvdx the Cholesky factor of B");
  app.add_option("--fraction", options.fraction,
                 "The lowest part of the spectrum that heevdx and hegvdx find (default 0.1)");
  app.add_option("--stages", options.stages, "Make an eigensolver reduce its matrix in 1 or 2 stages")
      ->check(CLI::Range(1, 2).description(""));
  app.add_flag("--stage-times", options.stage_times,
               "Time each stage of an eigensolver or gesvd, in one more run");
  app.add_option("--batch", batch, "Matrices in a batch (default 300), or its size, as in 64MiB or 1GiB");
  app.add_flag("--variable", options.variable,
               "Give the matrices of a batch orders from 1 to n; the peers get them padded");
  auto* const single =
      app.add_flag("--single", options.single, "Make a mixed-precision solver multiply in single precision");
  auto* const tf32 = app.add_flag("--tf32", options.tf32, "Let it multiply in TF32")->excludes(single);
  app.add_flag("--split-tf32", options.split_tf32, "The same, with three products for each large one")
      ->excludes(single, tf32);
  app.add_flag("--offload", options.offload,
               "Keep the matrices in pinned host memory, and call gabbro::offload");
  app.add_flag("--pageable", options.pageable, "Do not pin that memory");
  app.add_option("--memory-budget", budget,
                 "Bytes on each device, or a size such as 2GiB; implies --offload");
  app.add_option("--ngpu", options.ngpu,
                 "Instances, on the devices in turn; without --offload, call gabbro::multi")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_flag("--by-rows", options.by_rows, "Deal gabbro::multi's matrices by rows, not by columns");
  app.add_option("--grid", grid, "Call gabbro::mpi on this grid of ranks; start the tester with mpiexec")
      ->type_name("PxQ")
      ->excludes("--offload", "--memory-budget", "--ngpu");
  app.add_flag("--drop-in", options.drop_in,
               "With --grid, call libgabbro_scalapack on arrays in the host's memory")
      ->needs("--grid");
  app.add_option("--nb", options.nb, "The block size of --ngpu and --grid, or the panel width of --offload")
      ->check(at_least(1).description(""));
  app.add_option("--align", options.align, "Round leading dimensions up to a multiple of this (default 1)")
      ->check(at_least(1).description(""));
  app.add_option("--matrix", matrix, "The kind of matrix; see below");
  app.add_option("--cond", condition, "The condition number (default: 1 / sqrt(eps)); implies --matrix svd");
  app.add_option("--niter", options.niter, "Rows for each size (default 1)")
      ->check(at_least(1).description(""));
  app.add_option("--tol", options.tolerance, "The largest scaled residual that is ok (default 30)");
  app.add_flag("-c,--check,!--no-check,!--nocheck", options.check, "Check the result (default)");
  app.add_flag("--warmup,!--no-warmup,!--nowarmup", options.warmup, "Run once before timing (default)");
  app.add_option("--warmup-size", options.warmup_size,
                 "Above this n, warm an eigensolver or gesvd up at this n, and time a single run")
      ->check(at_least(1).description(""));
  app.add_flag("-l,--lapack", options.lapack, "Time the system's LAPACK and BLAS too, on the host");
  app.add_flag("--vendor", options.vendor, "Time the GPU vendor's library too");
  app.add_flag("--magma", options.magma, "Time MAGMA's routine too");
  app.add_flag("--hypre", options.hypre, "Time hypre's BoomerAMG too");
  app.add_flag("--jacobi", options.jacobi, "Time CG with Jacobi's preconditioner too");
  app.add_flag("--json", options.json, "Print a JSON object for each row, one to a line");
  app.add_option("--label", options.label, "Put this in each JSON object");
  app.add_flag("--list", options.list, "List the routines");
  app.add_flag("--version", options.version, "Say how this copy was built");
  app.add_option("--script", options.script,
                 "Run each line of this file as a command line, with these flags added")
      ->excludes("routine");
  app.footer(footer);

  std::vector<std::string> rest;
  for (const auto& word : arguments) {
    if (!take_switch(word, options)) rest.insert(rest.begin(), word);  // CLI11 wants them last to first.
  }
  try {
    app.parse(rest);
  } catch (const CLI::CallForHelp&) {
    options.help = app.help();
    return options;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  for (const auto& text : sizes) {
    for (const Size& size : parse_sizes(text)) options.sizes.push_back(size);
  }
  std::tie(options.batch, options.batch_is_bytes) = parse_amount(batch, "--batch");
  if (budget) options.memory_budget = parse_amount(*budget, "--memory-budget").first, options.offload = true;
  if (grid) options.grid = parse_grid(*grid);
  if (options.nb && !options.offload && !options.ngpu && !grid)
    throw UsageError("--nb needs --offload, --ngpu or --grid");
  if (options.pageable && !options.offload) throw UsageError("--pageable needs --offload");
  if (options.by_rows && (!options.ngpu || options.offload))
    throw UsageError("--by-rows needs --ngpu, without --offload");
  options.norm = static_cast<Norm>(std::find(norm_names, norm_names + 4, norm) - norm_names);
  options.matrix = parse_matrix_kind(!matrix.empty() ? matrix : condition ? "svd" : "rands");
  options.matrix.condition = condition;
  if (condition && !(*condition >= 1 && std::isfinite(*condition)))
    throw UsageError("--cond must be a number from 1 up");
  if (condition && !options.matrix.has_spectrum())
    throw UsageError("--cond needs --matrix diag, poev or svd");
  if (!(options.fraction > 0 && options.fraction <= 1))
    throw UsageError("--fraction must be above 0 and at most 1");
  if (!(options.tolerance >= 0)) throw UsageError("--tol must be a number from 0 up");
  if (options.precisions.find_first_not_of("sdcz") != std::string::npos) {
    throw UsageError("--precision: '" + options.precisions + "' is not s, d, c or z");
  }
  return options;
}

}  // namespace gabbro::tester
