// The tester's command line.
#pragma once

#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gabbro::tester {

/// A mistake on the command line. Its message is one line.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Size {
  Index m, n, k;
};

enum class Layout { ColumnMajor, RowMajor, Strided, Interleaved, Pointers };

/// What --matrix and --cond ask for.
struct MatrixKind {
  enum class Entries { Uniform, Signed, Normal, Zero, Identity, Diagonal, Hermitian, General };
  enum class Spectrum { Arithmetic, Geometric, OneLarge, OneSmall, LogRandom };
  enum class Scale { One, Small, Large };
  Entries entries = Entries::Signed;
  Spectrum spectrum = Spectrum::Geometric;
  Scale scale = Scale::One;
  bool dominant = false;
  std::optional<double> condition;
  std::string file;  ///< If there is one, it stands for all the rest.

  bool is_random() const { return entries <= Entries::Normal; }
  bool has_spectrum() const { return entries >= Entries::Diagonal; }
};

inline constexpr const char* norm_names[] = {"max", "one", "inf", "fro"};

struct Options {
  std::string routine;
  std::string precisions;  ///< Empty for the default.
  std::vector<Size> sizes;
  Uplo uplo = Uplo::Lower;
  Uplo part = Uplo::General;  ///< The same, for routines that take all of a matrix by default.
  Norm norm = Norm::One;
  int itype = 1;
  Job job = Job::Vectors;
  double fraction = 0.1;
  std::optional<int> stages;
  std::optional<Index> warmup_size;
  bool factored = false, stage_times = false, magma = false, hypre = false, jacobi = false;
  Side side = Side::Left;
  Diag diag = Diag::NonUnit;
  Op op_a = Op::NoTrans, op_b = Op::NoTrans;
  std::optional<Index> nrhs, bandwidth;
  Index batch = 300;
  bool batch_is_bytes = false;
  std::string layout_name = "col";
  Index align = 1;
  MatrixKind matrix;
  int niter = 1;
  std::string label;
  double tolerance = 30;
  bool check = true, warmup = true, lapack = false, vendor = false, json = false, variable = false;
  bool list = false, version = false, single = false, tf32 = false, split_tf32 = false;
  bool offload = false, pageable = false, by_rows = false, drop_in = false;
  std::optional<std::size_t> memory_budget;
  std::optional<int> ngpu, nb;
  std::optional<std::pair<int, int>> grid;
  std::string script;
  std::string help;  ///< Set if help was asked for.

  Layout layout(bool is_batched) const;
};

/// Throws UsageError.
Options parse(const std::vector<std::string>& arguments);

/// "m[,n[,k]]", where each is a number or "start:end:step". Ranges advance together.
std::vector<Size> parse_sizes(const std::string& text);

MatrixKind parse_matrix_kind(const std::string& text);

}  // namespace gabbro::tester
