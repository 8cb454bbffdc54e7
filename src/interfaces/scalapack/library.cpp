// The name of this drop-in, and its thresholds. docs/scalapack.md says what each routine's size is.
#include <gabbro/config.hpp>
#include <interfaces/drop_in/routine.hpp>
#include <limits>

namespace gabbro::drop_in {

const Library library{"gabbro_scalapack", "ScaLAPACK", "is passed on"};

// From here an H100, with its copies and the redistribution, beats ScaLAPACK with OpenBLAS on 16 cores.
Index default_threshold(std::string_view symbol, bool has_namesake) {
  if (!has_namesake) return 0;
  if (GABBRO_HAS_GPU == 0) return std::numeric_limits<Index>::max();
  const std::string_view name = symbol.substr(2);
  // These do the least arithmetic for what they copy.
  const bool moves_much = name == "gemm" || name == "trsm" || name == "potrs" || name == "getrs";
  return moves_much ? 4096 : 2048;
}

}  // namespace gabbro::drop_in
