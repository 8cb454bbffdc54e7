// Unpivoted LU of matrices that fit in the registers of a group of lanes.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Returns false, having done nothing, if the matrices are too large.
template <class T>
bool lu_in_registers(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos);

}  // namespace gabbro::detail::GABBRO_BACKEND
