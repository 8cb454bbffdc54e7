// The QR factorization of a host matrix, and products with its Q, as parts of an offloaded call. Both wait.
#pragma once

#include <distributed/offload/job.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
void factor_in_slabs(Job& job, const Matrix<T>& a, const Matrix<T>& tau);

/// B := op(Q) B, with NoTrans or ConjTrans.
template <class T>
void stream_q(Job& job, Op op, const Matrix<const T>& a, const Matrix<const T>& tau, const Matrix<T>& b);

}  // namespace gabbro::detail::GABBRO_BACKEND
