// The workspace bounds that one dense routine needs to know of another. Each is defined beside its routine.
//
// A bound is in bytes, and holds for smaller extents too unless it takes a descriptor.
#pragma once

#include <gabbro/detail/source.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A descriptor for asking a bound about a column-major matrix that does not exist yet.
template <class T>
Matrix<T> shape(Index rows, Index cols) {
  return {nullptr, rows, cols, 1, rows};
}

// The triangle has order n. B has `nrhs` columns if the triangle is on its left, and otherwise as many rows.
template <class T>
Index trsm_workspace(Index n, Index nrhs);
template <class T>
Index trmm_workspace(Index n, Index nrhs);

template <class T>
Index symm_workspace(Index n);
template <class T>
Index gemv_workspace(const Matrix<const T>& a);
/// What a Context's split TF32 adds to the factorization of an m x n matrix.
template <class T>
Index split_workspace(Index m, Index n);
template <class T>
Index norm_workspace(Norm norm, const Matrix<const T>& a, bool is_symmetric = false);

template <class T>
Index laswp_workspace(const Matrix<T>& a, Index swaps);
template <class T>
Index getrf_workspace(const Context& context, const Matrix<T>& a, Index first = 0);
template <class T>
Index getrs_workspace(const Matrix<T>& b);
template <class T>
Index gesv_workspace(const Context& context, const Matrix<T>& a, const Matrix<T>& b);
template <class T>
Index potrf_workspace(Index n);
template <class T>
Index posv_workspace(const Context& context, const Matrix<T>& b);
template <class T>
Index hegst_workspace(int itype, Index n);
template <class T>
Index sytrf_workspace(const Context& context, Index n);

template <class T>
Index geqrf_workspace(const Context& context, Index m, Index n);
/// Of `count` reflectors, on the left of an m x n matrix.
template <class T>
Index ormqr_workspace(const Context& context, Index m, Index n, Index count);

template <class T>
Index orgqr_workspace(const Context& context, Index m, Index n, Index count);

/// F is the tall matrix that is factored, and `given` the rows of B that hold right-hand sides.
template <class T>
Index gels_workspace(const Context& context, const Matrix<T>& f, const Matrix<T>& given);

}  // namespace gabbro::detail::GABBRO_BACKEND
