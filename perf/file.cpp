#include "file.hpp"

#include "wide.hpp"
#if GABBRO_HAS_SPARSE
#include <gabbro/sparse/matrix_market.hpp>
#endif

namespace gabbro::tester {

#if GABBRO_HAS_SPARSE
namespace {

template <class T>
using Dense = Kokkos::View<T**, Kokkos::LayoutLeft, Exec::memory_space>;

template <class T>
struct Repeat {
  Dense<T> from;
  Batch<T> to;
  KOKKOS_FUNCTION void operator()(Index b, Index i, Index j) const { to.uniform(b)(i, j) = from(i, j); }
};

/// A fault in the file counts as one on the command line.
template <class Read>
auto or_usage_error(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

void fit_to_file(Options& options) {
  const auto header = or_usage_error([&] { return sparse::MatrixMarketFile(options.matrix.file).header(); });
  if (options.sizes.empty()) options.sizes = {{header.rows, header.cols, header.cols}};
  if (options.precisions.empty() && header.field == sparse::MarketHeader::Field::Complex)
    options.precisions = GABBRO_HAS_COMPLEX_DOUBLE ? 'z' : 'c';
}

template <class T>
void load(const Batch<T>& batch, const std::string& path) {
  const auto a = or_usage_error([&] { return sparse::read_matrix_market<Dense<T>>(Exec(), path); });
  if (static_cast<Index>(a.extent(0)) != batch.first.rows ||
      static_cast<Index>(a.extent(1)) != batch.first.cols) {
    throw UsageError(path + " is " + std::to_string(a.extent(0)) + " x " + std::to_string(a.extent(1)) +
                     ", but the routine needs " + std::to_string(batch.first.rows) + " x " +
                     std::to_string(batch.first.cols) + "; -n sets its sizes");
  }
  for_each_entry(batch, Repeat<T>{a, batch});
  Kokkos::fence();
}
#else
[[noreturn]] static void refuse() {
  throw UsageError("--matrix takes a file only in a build with gabbro::sparse");
}

void fit_to_file(Options& /*options*/) { refuse(); }

template <class T>
void load(const Batch<T>& /*batch*/, const std::string& /*path*/) {
  refuse();
}
#endif

#define INSTANTIATE(T) template void load(const Batch<T>&, const std::string&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
