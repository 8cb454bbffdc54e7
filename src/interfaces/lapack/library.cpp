// The name of this drop-in, and its thresholds. docs/lapack.md says what each routine's size is.
#include <gabbro/config.hpp>
#include <interfaces/drop_in/routine.hpp>
#include <limits>

namespace gabbro::drop_in {

const Library library{"gabbro_lapack", "LAPACK", "runs on the host"};

// From here an H100, with its copies of pageable memory, beats OpenBLAS on 16 cores. Gabbro's host kernels
// at best match an optimized LAPACK. The band factorizations have not been measured, and take the threshold
// of the dense ones.
Index default_threshold(std::string_view symbol, bool has_namesake) {
  if (!has_namesake) return 256;  // From here a GPU beats Gabbro's host kernels, which get the rest.
  const std::string_view name = symbol.substr(1);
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
