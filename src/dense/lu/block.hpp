// On a GPU: the pivoted LU of a block of columns, in one launch.
#pragma once

#include <dense/lu/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most rows of a block. The registers of the device must hold a panel of it.
template <class T>
Index tallest_block(const Context& context);

/// Factors a block of up to Tuning::lu_block columns, whose first row and column are number `origin` of the
/// whole matrix. It is quick only if it lies by columns. Swaps rows within the block only.
template <class T>
void factor_block(const Context& context, const PivotedLu<T>& lu, const Matrix<T>& block, Index origin);

}  // namespace gabbro::detail::GABBRO_BACKEND
