// The QR factorization of a few columns, which has at least as many rows.
#pragma once

#include <dense/qr/block.hpp>
#include <kernels/grid_reduction.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most columns that factor_panel takes of this many rows.
template <class T>
Index widest_panel(const Context& context, Index rows);

/// Also forms the block, unless that has no data.
template <class T>
void factor_panel(const Context& context, Exchange<T>& exchange, const Matrix<T>& a, const Matrix<T>& tau,
                  const Block<T>& block);

}  // namespace gabbro::detail::GABBRO_BACKEND
