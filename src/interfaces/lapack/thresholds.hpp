// The least size at which Gabbro takes a call. docs/lapack.md says what each routine's size is.
#pragma once

#include <gabbro/config.hpp>
#include <gabbro/types.hpp>
#include <limits>
#include <string_view>

namespace gabbro::drop_in {

/// From here a GPU beats Gabbro's host kernels, which get the rest if the program has no LAPACK.
inline constexpr Index threshold_without_lapack = 256;

/// From here an H100, with its copies of pageable memory, beats OpenBLAS on 16 cores. Gabbro's host kernels
/// at best match an optimized LAPACK. `name` lacks the precision's letter.
/// The band factorizations have not been measured, and take the threshold of the dense ones.
inline Index threshold_of(std::string_view name) {
  constexpr Index never = std::numeric_limits<Index>::max();
  if (GABBRO_HAS_GPU == 0 || name == "gecon" || name == "pocon") return never;
  if (name == "gbtrs" || name == "pbtrs") return never;
  const std::string_view family = name.substr(0, 4);
  if (family == "syev" || family == "heev" || family == "sygv" || family == "hegv") return 256;
  if (name == "gesvd" || name == "gesdd" || name == "gelsd" || name == "gelss") return 256;
  // These do the least arithmetic for what they copy.
  const bool moves_much = name == "trsm" || name == "potrs" || name == "getrs" || name == "trtri";
  return moves_much ? 2048 : 1024;
}

}  // namespace gabbro::drop_in
