// The precompiled routines, on descriptors. Their arguments have been checked.
//
// One that is given `unless` does nothing if, when its turn comes on exec, that does not point to zero.
#pragma once

#include <functional>
#include <gabbro/detail/pivots.hpp>
#include <gabbro/detail/source.hpp>
#include <iosfwd>
#include <string>

namespace gabbro::detail {

// Products, each as C := alpha (the product) + beta C.

template <class Space, class T>
void gemm(const Space& exec, T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c,
          const int* unless = nullptr);

template <class Space, class T>
void gemv(const Space& exec, T alpha, Matrix<const T> a, Matrix<const T> x, T beta, Matrix<T> y);

/// A B, in one triangle of C. If that is Hermitian, its diagonal is taken, and left, real.
template <class Space, class T>
void gemm_triangle(const Space& exec, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                   Matrix<const T> b, T beta, Matrix<T> c);

/// A A^T, or A A^H.
template <class Space, class T>
void rank_update(const Space& exec, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a, T beta,
                 Matrix<T> c) {
  gemm_triangle(exec, symmetry, uplo, alpha, a, mirrored(symmetry, a), beta, c);
}

/// A B^T + B A^T, or the same with adjoints and the second alpha conjugated.
template <class Space, class T>
void rank_two_update(const Space& exec, Symmetry symmetry, Uplo uplo, T alpha, Matrix<const T> a,
                     Matrix<const T> b, T beta, Matrix<T> c) {
  gemm_triangle(exec, symmetry, uplo, alpha, a, mirrored(symmetry, b), beta, c);
  gemm_triangle(exec, symmetry, uplo, conjugate_if(symmetry == Symmetry::Hermitian, alpha), b,
                mirrored(symmetry, a), T(1), c);
}

template <class Space, class T>
void symm(const Space& exec, Symmetry symmetry, Side side, Uplo uplo, T alpha, Matrix<const T> a,
          Matrix<const T> b, T beta, Matrix<T> c);

// Triangles.

template <class Space, class T>
void trmm(const Space& exec, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b);

template <class Space, class T>
void trsm(const Space& exec, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b,
          const int* unless = nullptr);

template <class Space, class T>
void trtri(const Space& exec, Uplo uplo, Diag diag, Matrix<T> a, int* info);

template <class Space, class T>
void trtri_diag(const Space& exec, Uplo uplo, Diag diag, Matrix<const T> a, Matrix<T> inverses);

// Cholesky.

template <class Space, class T>
void potrs(const Space& exec, Uplo uplo, Matrix<const T> a, Matrix<T> b, const int* unless = nullptr);

/// With an empty B this is potrf.
template <class Space, class T>
void posv(const Space& exec, Uplo uplo, Matrix<T> a, Matrix<T> b, int* info);

/// A -= L L1^H in a lower trapezoid, where L1 is as many of L's rows as A has columns.
template <class Space, class T>
void cholesky_update(const Space& exec, Matrix<const T> l, Matrix<T> a);

/// Factors a lower trapezoid that starts at column `origin` of its matrix. Sets info only if that is still 0.
template <class Space, class T>
void cholesky_columns(const Space& exec, Matrix<T> a, Index origin, int* info);

template <class Space, class T>
void potri(const Space& exec, Uplo uplo, Matrix<T> a, int* info);

template <class Space, class T>
void hegst(const Space& exec, int itype, Uplo uplo, Matrix<T> a, Matrix<const T> b);

// LU. Pivots are a column, and one without rows means that there is no pivoting.

template <class Space, class T>
void getrf(const Space& exec, Matrix<T> a, Matrix<int> pivots, int* info);

/// Eliminates in B with the columns of a unit lower trapezoid. B's rows have been swapped already.
template <class Space, class T>
void lu_update(const Space& exec, Matrix<const T> l, Matrix<T> b);

/// getrf, when it has been done for the columns before `first`. Sets info only if that is still 0.
template <class Space, class T>
void getrf_from(const Space& exec, Matrix<T> a, Index first, Matrix<int> pivots, int* info);

template <class Space, class T>
void getrs(const Space& exec, Op op, Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b,
           const int* unless = nullptr);

template <class Space, class T>
void getri(const Space& exec, Matrix<T> a, Matrix<const int> pivots, int* info);

/// The swaps first <= k < last, counted from 0. A pivot outside the range makes all of A NaN.
template <class Space, class T>
void laswp(const Space& exec, Matrix<T> a, Index first, Index last, Matrix<const int> pivots, bool undoes,
           const int* unless = nullptr, PivotRange range = PivotRange::AnyRow);

/// Does nothing if getrf could have made these pivots for a square matrix. Otherwise the result becomes NaN,
/// and info `wrong_pivots`.
template <class Space, class T>
void screen_pivots(const Space& exec, Matrix<const int> pivots, Matrix<T> result, int* info);

// L D L^T and L D L^H.

template <class Space, class T>
void sytrf(const Space& exec, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots, int* info);

template <class Space, class T>
void sytrs(const Space& exec, Symmetry symmetry, Uplo uplo, Matrix<const T> a, Matrix<const int> pivots,
           Matrix<T> b, const int* unless = nullptr);

template <class Space, class T>
void inertia(const Space& exec, Uplo uplo, Matrix<const T> a, Matrix<const int> pivots, Inertia* counts);

// Norms and conditions.

template <class Space, class T>
void lange(const Space& exec, Norm norm, Source<T> a, Real<T>* result);

/// Of the matrix that a triangle is half of.
template <class Space, class T>
void lansy(const Space& exec, Symmetry symmetry, Norm norm, Uplo uplo, Matrix<const T> a, Real<T>* result);

/// A number that is known now, or one that will be at an address by the time that it is needed.
template <class R>
struct Number {
  R value;
  const R* address = nullptr;
};

template <class Space, class T>
void gecon(const Space& exec, Norm norm, Matrix<const T> a, Number<Real<T>> size, Real<T>* result);

template <class Space, class T>
void pocon(const Space& exec, Uplo uplo, Matrix<const T> a, Number<Real<T>> size, Real<T>* result);

// Elements.

/// B := alpha A + beta B, in a band of B.
template <class Space, class T>
void add(const Space& exec, T alpha, Source<T> a, T beta, Matrix<T> b, Band band = {},
         const int* unless = nullptr);

template <class Space, class T>
void assign(const Space& exec, Source<T> a, Matrix<T> b, Band band = {}, const int* unless = nullptr) {
  add(exec, T(1), a, T(0), b, band, unless);
}

/// B := A in the other precision. Sets info, if it is given, to whether an element is too large for that.
template <class Space, class From, class To>
void convert(const Space& exec, Uplo uplo, Matrix<const From> a, Matrix<To> b, int* info);

/// B := A, where A may be the transpose of B itself.
template <class Space, class T>
void transpose(const Space& exec, Matrix<const T> a, Matrix<T> b);

/// Copies a triangle of A into the other.
template <class Space, class T>
void symmetrize(const Space& exec, Symmetry symmetry, Uplo uplo, Matrix<T> a);

/// B := A, where exec reaches only one of them and the other is on the host. Waits.
template <class Space, class T>
void transfer(const Space& exec, Matrix<const T> a, Matrix<T> b, bool is_upload);

/// A is on the host.
template <class T>
void print(std::ostream& out, Matrix<const T> a, bool is_vector, Notation notation);

// The workspace.

template <class Space>
void rehearse_and_run(const Space& exec, const std::function<void()>& queue);

/// Has `queue` take all of its workspace before it launches anything, so that a lack of memory leaves its
/// operands whole. It is called twice, and must neither wait nor change what it is given.
template <class Space, class Queue>
void all_or_none(const Space& exec, const Queue& queue) {
  rehearse_and_run(exec, std::cref(queue));
}

/// Calls queue(room in exec's memory), waits for exec, and copies up to 16 bytes from there to `result`.
template <class Space>
void await_result(const Space& exec, void* result, std::size_t bytes,
                  const std::function<void(void*)>& queue);

/// What a routine, called by `queue` with a rank-0 View, puts there.
template <class Result, class Space, class Queue>
Result awaited(const Space& exec, const Queue& queue) {
  Result result{};
  await_result(exec, &result, sizeof(result), [&](void* room) {
    queue(Kokkos::View<Result, typename Space::memory_space, Kokkos::MemoryUnmanaged>(
        static_cast<Result*>(room)));
  });
  return result;
}

template <class Space>
void release_workspace(const Space& exec);

/// On the host: makes sure that trsm, potrf and getrf up to this order will not allocate.
template <class Space>
void reserve_workspace(const Space& exec, Index order);

template <class Space>
std::string backend_summary();

}  // namespace gabbro::detail
