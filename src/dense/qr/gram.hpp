// On a GPU: the Householder QR of a well-conditioned panel, from its Gram matrix.
#pragma once

#include <dense/qr/block.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Index gram_workspace(Index rows);

/// Tries to factor up to Tuning::panel_width columns, and to form the block unless that has no data. Returns
/// a flag in the workspace, which will be 0 if the panel has been left as it was.
template <class T>
const int* try_from_gram(Workspace& workspace, const Matrix<T>& a, const Matrix<T>& tau,
                         const Block<T>& block);

}  // namespace gabbro::detail::GABBRO_BACKEND
