// Unpivoted LU of matrices that fit in the registers of a team.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Returns false, having done nothing, if no size class fits them.
template <class T>
bool lu_in_registers(const Exec& exec, const Batch<T>& batch, const Matrix<int>& infos);

}  // namespace gabbro::detail::GABBRO_BACKEND
