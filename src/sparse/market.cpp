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

template <class T>
Array<T> values_of(const Exec& exec, const Entries<T>& entries) {
  return uploaded(exec, reinterpret_cast<const T*>(entries.parts.data()), entries.size());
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
  const auto rows = uploaded(exec, std::exchange(entries.rows, {})),
             cols = uploaded(exec, std::exchange(entries.cols, {}));
  const auto values = values_of<T>(exec, entries);
  const Sparse<const T> coordinates{{Format::Coo, header.rows, header.cols, entries.size(), 1,
                                     Indices::at(rows.data()), Indices::at(cols.data())},
                                    values.data()};
  SparseMatrices<Space, T>::convert("sparse::read_matrix_market", exec, Op::NoTrans, coordinates, result);
}

template <class Space, class T>
void Market<Space, T>::read(const Space& exec, market::Reader& reader,
                            const std::function<Matrix<T>()>& allocate) {
  const auto values = values_of<T>(exec, reader.read<Real<T>>(is_complex<T>, true));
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
  const auto values = new_array<T>(a.rows * a.cols);
  assign(exec, whole(a), Matrix<T>{values.data(), a.rows, a.cols, 1, a.rows});
  market::write(path, a.rows, a.cols, Entries<T>{is_complex<T>, true, {}, {}, parts_of(exec, values)},
                options);
}

template struct Market<Exec, Scalar>;

}  // namespace gabbro::detail
