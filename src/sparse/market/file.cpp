#include <gabbro/sparse/matrix_market.hpp>
#include <sparse/market/reader.hpp>

namespace gabbro::sparse {

MatrixMarketFile::MatrixMarketFile(const std::string& path)
    : reader_(std::make_shared<detail::market::Reader>(path)) {}

const MarketHeader& MatrixMarketFile::header() const { return reader_->header(); }

void MatrixMarketFile::require_one_column() const {
  if (header().cols != 1)
    reader_->refuse("the matrix is ", header().rows, " x ", header().cols, ", but a vector has one column");
}

}  // namespace gabbro::sparse
