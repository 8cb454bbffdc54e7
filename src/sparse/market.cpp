// Between the entries of a Matrix Market file, on the host, and a matrix in the execution space.
#include <backend.hpp>
#include <gabbro/sparse/matrix_market.hpp>
#include <market/reader.hpp>
#include <market/writer.hpp>
#include <sparse/structure.hpp>

namespace gabbro::detail {
namespace {

template <class T>
using Entries = market::Entries<Real<T>>;

/// Where exec can read it: a copy on a GPU, and on the host the vector itself.
template <class T, class Part>
Array<T> within_reach(const Exec& exec, std::vector<Part>& parts) {
  auto* const data = reinterpret_cast<T*>(parts.data());
  const auto count = static_cast<Index>(parts.size() * sizeof(Part) / sizeof(T));
  return backend::is_gpu ? uploaded(exec, data, count) : Array<T>(data, count);
}

template <class T>
std::vector<Real<T>> parts_of(const Exec& exec, const Array<T>& values) {
  return downloaded(exec, reinterpret_cast<const Real<T>*>(values.data()),
                    static_cast<Index>(values.size()) * (is_complex<T> ? 2 : 1));
}

}  // namespace

template <class Space, class T>
void Market<Space, T>::read(const Space& exec, market::Reader& reader, const Wanted<T>& result) {
  const sparse::MarketHeader& header = reader.header();
  if (most(header.rows, header.cols) > result.most_extent)
    reader.refuse("the matrix is ", header.rows, " x ", header.cols,
                  ", which is more than 32-bit indices can count");
  auto entries = reader.read<Real<T>>(is_complex<T>, false);
  const auto rows = within_reach<Index>(exec, entries.rows), cols = within_reach<Index>(exec, entries.cols);
  const auto values = within_reach<T>(exec, entries.parts);
  const Sparse<const T> coordinates{{Format::Coo, header.rows, header.cols, entries.size(), 1,
                                     Indices::at(rows.data()), Indices::at(cols.data())},
                                    values.data()};
  SparseMatrices<Space, T>::convert("sparse::read_matrix_market", exec, Op::NoTrans, coordinates, result);
}

template <class Space, class T>
void Market<Space, T>::read(const Space& exec, market::Reader& reader,
                            const std::function<Matrix<T>()>& allocate) {
  auto entries = reader.read<Real<T>>(is_complex<T>, true);
  const auto values = within_reach<T>(exec, entries.parts);
  const Matrix<T> a = allocate();
  assign(exec, whole(Matrix<T>{values.data(), a.rows, a.cols, 1, a.rows}), a);
  exec.fence();
}

template <class Space, class T>
void Market<Space, T>::write(const Space& exec, const std::string& path, const Sparse<const T>& a,
                             const sparse::MarketOptions& options) {
  const auto sorted = Held<T>::of("sparse::write_matrix_market", exec, Op::NoTrans, a);
  Entries<T> entries{is_complex<T>,
                     false,
                     {},
                     downloaded(exec, sorted.columns.data(), sorted.described().size),
                     parts_of(exec, sorted.values)};
  const auto offsets = downloaded(exec, sorted.offsets.data(), a.rows + 1);
  for (Index i = 0; i < a.rows; ++i) entries.rows.resize(offsets[i + 1], i);
  market::write(path, a.rows, a.cols, entries, options);
}

template <class Space, class T>
void Market<Space, T>::write(const Space& exec, const std::string& path, Matrix<const T> a,
                             const sparse::MarketOptions& options) {
  check_data("sparse::write_matrix_market", Argument("A", a));
  const auto values = new_array<T>(exec, a.rows * a.cols);
  assign(exec, whole(a), Matrix<T>{values.data(), a.rows, a.cols, 1, a.rows});
  market::write(path, a.rows, a.cols, Entries<T>{is_complex<T>, true, {}, {}, parts_of(exec, values)},
                options);
}

template struct Market<Exec, Scalar>;

}  // namespace gabbro::detail
