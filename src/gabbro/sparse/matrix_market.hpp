// Matrix Market files, plain or gzipped. These calls wait for exec.
//
// A file that is wrong throws gabbro::Error, as "file:line: cause". docs/matrix-market.md says what is taken.
#pragma once

#include <gabbro/detail/sparse_describe.hpp>
#include <memory>

namespace gabbro::detail {

namespace market {
class Reader;
}

template <class Space, class T>
struct Market {
  static void read(const Space& exec, market::Reader& reader, const Wanted<T>& result);
  static void read(const Space& exec, market::Reader& reader, const std::function<Matrix<T>()>& allocate);
  static void write(const Space& exec, const std::string& path, const Sparse<const T>& a,
                    const sparse::MarketOptions& options);
  static void write(const Space& exec, const std::string& path, Matrix<const T> a,
                    const sparse::MarketOptions& options);
};

}  // namespace gabbro::detail

namespace gabbro::sparse {

/// A file whose header has been read, so that a program can choose the type to read the rest into.
class MatrixMarketFile {
 public:
  explicit MatrixMarketFile(const std::string& path);

  const MarketHeader& header() const;

  /// The matrix, in a sparse format or as a View of rank 2, or of rank 1 if it has one column. Call it once.
  template <class Result, class Exec>
  [[nodiscard]] Result read(const Exec& exec) {
    if constexpr (Kokkos::is_view<Result>::value) {
      using T = detail::ScalarOf<Result>;
      GABBRO_REQUIRE_BUILT("sparse::read_matrix_market", Exec, T);
      GABBRO_REQUIRE_OUTPUT("sparse::read_matrix_market", "the result", Exec, Result, T, 1, 2, "1 or 2");
      constexpr bool is_vector = detail::ViewTraits<Result>::rank == 1;
      if (is_vector) require_one_column();
      Result result;
      detail::Market<Exec, T>::read(exec, *reader_, [&] {
        if constexpr (is_vector) {
          result = detail::new_view<Result>(exec, header().rows);
        } else {
          result = detail::new_view<Result>(exec, header().rows, header().cols);
        }
        return detail::describe(result);
      });
      return result;
    } else {
      using T = detail::SparseScalar<Result>;
      GABBRO_REQUIRE_BUILT("sparse::read_matrix_market", Exec, T);
      GABBRO_REQUIRE_SPARSE("sparse::read_matrix_market", "the result", Exec, Result, T);
      return detail::made<Result>("sparse::read_matrix_market", exec, [&](const detail::Wanted<T>& result) {
        detail::Market<Exec, T>::read(exec, *reader_, result);
      });
    }
  }

 private:
  void require_one_column() const;

  std::shared_ptr<detail::market::Reader> reader_;
};

/// As in read_matrix_market<Csr<double>>(exec, "A.mtx").
template <class Result, class Exec>
[[nodiscard]] Result read_matrix_market(const Exec& exec, const std::string& path) {
  return MatrixMarketFile(path).read<Result>(exec);
}

/// Writes a sparse matrix as coordinates, or a View as an array, with digits that read back to the same bits.
/// A path that ends in .gz is compressed. The file appears whole or not at all, and an older one stays until
/// then. Throws unless A has the field and the symmetry that are asked for.
template <class Exec, class AMatrix>
void write_matrix_market(const Exec& exec, const std::string& path, const AMatrix& A,
                         const MarketOptions& options = {}) {
  if constexpr (Kokkos::is_view<AMatrix>::value) {
    using T = detail::ScalarOf<AMatrix>;
    GABBRO_REQUIRE_BUILT("sparse::write_matrix_market", Exec, T);
    GABBRO_REQUIRE_INPUT("sparse::write_matrix_market", "A", Exec, AMatrix, T, 1, 2, "1 or 2");
    detail::Market<Exec, T>::write(exec, path, detail::describe(A).as_input(), options);
  } else {
    using T = detail::SparseScalar<AMatrix>;
    GABBRO_REQUIRE_BUILT("sparse::write_matrix_market", Exec, T);
    GABBRO_REQUIRE_SPARSE("sparse::write_matrix_market", "A", Exec, AMatrix, T);
    detail::Market<Exec, T>::write(exec, path, detail::describe_sparse("sparse::write_matrix_market", A),
                                   options);
  }
}

}  // namespace gabbro::sparse
