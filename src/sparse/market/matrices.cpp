// Between the entries of a Matrix Market file, on the host, and a matrix in the execution space.
// No Context is held while the file is read or written, since a pipe may block on another thread.
#include <backend.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/sparse/matrix_market.hpp>
#include <sparse/formats/structure.hpp>
#include <sparse/market/reader.hpp>
#include <sparse/market/writer.hpp>

namespace gabbro::detail {
namespace {

template <class T>
using Entries = market::Entries<Real<T>>;

/// Where exec can read it: a copy on a GPU, and on the host the vector itself.
template <class T, class Part>
Array<T> within_reach(const Context& context, std::vector<Part>& parts) {
  auto* const data = reinterpret_cast<T*>(parts.data());
  const auto count = static_cast<Index>(parts.size() * sizeof(Part) / sizeof(T));
  constexpr bool is_reachable = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
  return !is_reachable ? uploaded(context, data, count) : Array<T>(data, count);
}

template <class T>
std::vector<Real<T>> parts_of(const Context& context, const Array<T>& values) {
  return downloaded(context, reinterpret_cast<const Real<T>*>(values.data()),
                    static_cast<Index>(values.size()) * (is_complex<T> ? 2 : 1));
}

template <class T>
Entries<T> entries_of(const Context& context, const Sparse<const T>& a) {
  const auto sorted = Held<T>::of("sparse::write_matrix_market", context, Op::NoTrans, a);
  Entries<T> entries{is_complex<T>,
                     false,
                     {},
                     downloaded(context, sorted.columns.data(), sorted.described().size),
                     parts_of(context, sorted.values)};
  const auto offsets = downloaded(context, sorted.offsets.data(), a.rows + 1);
  for (Index i = 0; i < a.rows; ++i) entries.rows.resize(offsets[i + 1], i);
  return entries;
}

template <class T>
Entries<T> entries_of(const Context& context, const Matrix<const T>& a) {
  const auto values = new_array<T>(context, a.rows * a.cols);
  assign(context, whole(a), Matrix<T>{values.data(), a.rows, a.cols, 1, a.rows});
  return {is_complex<T>, true, {}, {}, parts_of(context, values)};
}

}  // namespace

template <class Space, class T>
void Market<Space, T>::read(const Space& exec, market::Reader& reader, const Wanted<T>& result) {
  const sparse::MarketHeader& header = reader.header();
  if (max(header.rows, header.cols) > result.max_extent)
    reader.refuse("the matrix is ", header.rows, " x ", header.cols,
                  ", which is more than 32-bit indices can count");
  const ProfilingRegion region("sparse::read_matrix_market");
  auto entries = reader.read<Real<T>>(is_complex<T>, false);
  const Context context(exec);
  const auto rows = within_reach<Index>(context, entries.rows),
             cols = within_reach<Index>(context, entries.cols);
  const auto values = within_reach<T>(context, entries.parts);
  const Sparse<const T> coordinates{{Format::Coo, header.rows, header.cols, entries.size(), 1,
                                     Indices::at(rows.data()), Indices::at(cols.data())},
                                    values.data()};
  SparseMatrices<Space, T>::convert("sparse::read_matrix_market", context, Op::NoTrans, coordinates, result);
}

template <class Space, class T>
void Market<Space, T>::read(const Space& exec, market::Reader& reader,
                            const std::function<Matrix<T>()>& allocate) {
  const ProfilingRegion region("sparse::read_matrix_market");
  auto entries = reader.read<Real<T>>(is_complex<T>, true);
  const Context context(exec);
  const auto values = within_reach<T>(context, entries.parts);
  const Matrix<T> a = allocate();
  assign(context, whole(Matrix<T>{values.data(), a.rows, a.cols, 1, a.rows}), a);
  exec.fence();
}

template <class Space, class T>
void Market<Space, T>::write(const Space& exec, const std::string& path, const Sparse<const T>& a,
                             const sparse::MarketOptions& options) {
  const ProfilingRegion region("sparse::write_matrix_market");
  const Entries<T> entries = entries_of(Context(exec), a);
  market::write(path, a.rows, a.cols, entries, options);
}

template <class Space, class T>
void Market<Space, T>::write(const Space& exec, const std::string& path, Matrix<const T> a,
                             const sparse::MarketOptions& options) {
  const ProfilingRegion region("sparse::write_matrix_market");
  check_data("sparse::write_matrix_market", Argument("A", a));
  const Entries<T> entries = entries_of(Context(exec), a);
  market::write(path, a.rows, a.cols, entries, options);
}

template struct Market<Exec, Scalar>;

}  // namespace gabbro::detail
