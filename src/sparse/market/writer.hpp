// Writing a Matrix Market file on the host.
#pragma once

#include <sparse/market/format.hpp>

namespace gabbro::detail::market {

/// Coordinates must be in order of row and then of column, without repeats.
template <class R>
void write(const std::string& path, Index rows, Index cols, const Entries<R>& entries,
           const sparse::MarketOptions& options);

}  // namespace gabbro::detail::market
