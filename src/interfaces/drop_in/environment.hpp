// The environment variables of the drop-ins.
#pragma once

#include <gabbro/types.hpp>
#include <optional>

namespace gabbro::drop_in {

/// GABBRO_LAPACK_THRESHOLD, if it is set and valid.
std::optional<Index> given_threshold();

/// GABBRO_LAPACK_LOG, or null.
const char* log_path();

}  // namespace gabbro::drop_in
