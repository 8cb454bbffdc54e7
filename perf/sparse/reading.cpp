// The speed of the Matrix Market reader.
#include <unistd.h>

#include <filesystem>
#include <gabbro/sparse.hpp>

#include "../routine.hpp"

namespace gabbro::tester::for_reading {
namespace {

struct TemporaryFile {
  std::string path =
      std::filesystem::temp_directory_path() / ("gabbro-tester-" + std::to_string(getpid()) + ".mtx");

  ~TemporaryFile() { std::remove(path.c_str()); }
};

/// Whole numbers make the shortest lines, and so the fewest bytes a second.
template <class T>
void run(Trial<T>& trial, bool has_digits) {
  const Index n = trial.size.n;
  const auto a = sparse::laplace2d<sparse::Csr<T>>(trial.exec, n, n);
  if (has_digits)
    generate(Batch<T>{{a.values.data(), a.nnz(), 1, 1, a.nnz()}, 1, a.nnz()}, MatrixKind(), Role::Plain, 1);
  const TemporaryFile file;
  sparse::write_matrix_market(trial.exec, file.path, a);
  const auto bytes = static_cast<double>(std::filesystem::file_size(file.path));
  trial.describe({{"n", n}}, 0);

  sparse::Csr<T> read;
  trial.time([&] { read = sparse::read_matrix_market<sparse::Csr<T>>(trial.exec, file.path); },
             [&] { return sparse::distance(trial.exec, a, read) == 0 ? 0 : HUGE_VAL; });
  trial.row.extents.emplace_back("MB/s", static_cast<Index>(bytes / 1e6 / trial.row.time));
}

const bool added = add_routine("read_mtx", "Reading a file of the 5-point stencil, with random values",
                               Routine::Shape::Grid, [](auto& trial) { run(trial, true); }) &&
                   add_routine("read_mtx_whole", "The same with the values 4 and -1", Routine::Shape::Grid,
                               [](auto& trial) { run(trial, false); });

}  // namespace
}  // namespace gabbro::tester::for_reading
