// The GPU vendor's routines, as peers. A backend implements these in its peers.cpp.
//
// Each function allocates what its routine needs and returns the call itself, which is all that is timed.
#pragma once

#include <functional>

#include "operand.hpp"

namespace gabbro::tester::vendor {

using Call = std::function<void()>;

inline Call both(const Call& first, const Call& second) {
  return first && second ? Call([=] { first(), second(); }) : Call();
}

/// A peer cannot take the size, or has failed. It then gets no time, and the tester goes on.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A call that may throw Refusal, and whose info, if it has one, is read after it has been timed.
struct Checked {
  Call call;
  std::function<int()> info{};
  Call stage_in{};   ///< copies the operands to where the peer wants them, before the clock starts
  Call stage_out{};  ///< copies its results to where Gabbro puts them, after the clock stops

  /// With some more staging after its own.
  Checked then(const Call& more) const {
    return {call, info, stage_in, stage_out && more ? both(stage_out, more) : stage_out ? stage_out : more};
  }
};

/// Stages a host peer's results, which lie as a contiguous View's do.
template <class View>
Call from_host(const View& results, const typename View::value_type* found) {
  using X = typename View::value_type;
  return [=] {
    Kokkos::deep_copy(Kokkos::View<X*, Exec::memory_space>(results.data(), results.size()),
                      Kokkos::View<const X*, Kokkos::HostSpace>(found, results.size()));
  };
}

/// A factorization, and then a solve that has no info or staging of its own.
inline Checked both(Checked first, const Call& second) {
  first.call = both(first.call, second);
  return first;
}

/// As LAPACK states it: A x = w x if itype is 0, and otherwise a problem of the pair A and B.
template <class T>
struct Eigenproblem {
  int itype;
  Job job;
  Uplo uplo;
  ColumnMajor<T> a, b;
  std::optional<int> lowest;  ///< how many eigenvalues are wanted, of a routine that takes a range
};

/// A thin SVD. U is m x min(m, n) and V is n x min(m, n), even where fewer vectors are wanted, or none.
template <class T>
struct Svd {
  Job job;
  ColumnMajor<T> a;
  Real<T>* s;
  ColumnMajor<T> u, v;
};

/// The QR iteration takes no wide matrix, and returns VH in the place of V.
enum class SvdMethod { Polar, QR, Jacobi };

inline constexpr bool exists = GABBRO_HAS_PEERS != 0, has_magma = GABBRO_HAS_MAGMA != 0;

/// Whether the panels are factored on the device or on the host.
enum class MagmaForm { Native, Hybrid };

/// MAGMA's routines, for matrices on the device. Each is empty in a form that it lacks.
template <class T>
struct Magma {
  using Matrix = ColumnMajor<T>;
  static Checked potrf(MagmaForm form, Uplo uplo, Matrix a);
  static Checked getrf(MagmaForm form, Matrix a, int* pivots);
  static Checked geqrf(MagmaForm form, Matrix a, T* tau);
  static Checked trsm(MagmaForm form, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b);
  static Checked hetrf(MagmaForm form, Uplo uplo, Matrix a, int* pivots);
  static Checked geqp3(MagmaForm form, Matrix a, int* pivots, T* tau);
  static Checked eigensolver(MagmaForm form, const Eigenproblem<T>& problem, Real<T>* w);
};

/// `orders` is on the device, and null unless the sizes vary. Nothing pivots without `pivots`.
template <class T>
struct MagmaDenseBatched {
  using Matrix = ColumnMajor<T>;
  static Checked gemm(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, Matrix c, const int* orders);
  static Checked trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b, const int* orders);
  static Checked potrf(Uplo uplo, Matrix a, const int* orders);
  static Checked getrf(Matrix a, int* pivots, const int* orders);
  static Checked gesv(Matrix a, int* pivots, Matrix b, const int* orders);
};

template <class T>
struct Peer {
  using Matrix = ColumnMajor<T>;
  /// Queues a copy between the host and the device.
  static void copy_columns(const T* from, T* to, Index rows, Index cols, Index ld);
  static Call gemm(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, T beta, Matrix c);
  static Call herk(Uplo uplo, Op op, Real<T> alpha, Matrix a, Real<T> beta, Matrix c);
  static Call syrk(Uplo uplo, Op op, T alpha, Matrix a, T beta, Matrix c);
  static Call trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b);
  static Checked potrf(Uplo uplo, Matrix a);
  static Call potrs(Uplo uplo, Matrix a, Matrix b);
  static Checked potri(Uplo uplo, Matrix a);
  static Call gemv(Op op, T alpha, Matrix a, Matrix x, T beta, Matrix y);
  static Call trsv(Uplo uplo, Op op, Diag diag, Matrix a, Matrix x);
  static Checked trtri(Uplo uplo, Diag diag, Matrix a);
  static Checked getrf(Matrix a, int* pivots);  ///< It does not pivot without them.
  static Call getrs(Op op, Matrix a, int* pivots, Matrix b);
  static Checked gesv(Matrix a, int* pivots, Matrix b);
  static Checked sytrf(Uplo uplo, Matrix a, int* pivots);
  static Checked geqrf(Matrix a, T* tau);
  static Call orgqr(Matrix a, T* tau);
  static Call ormqr(Side side, Op op, Matrix a, T* tau, Matrix c);

  // These are empty where the vendor has no routine for the shape.
  static Call gebrd(Matrix a, Real<T>* d, Real<T>* e, T* tauq, T* taup);
  static Call trsm_from_host(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b, int block);
  static Call geqrf_batched(Matrix a, T* taus);
  static Call gemm_batched(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, Matrix c);
  static Call trsm_batched(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b);
  static Checked potrf_batched(Uplo uplo, Matrix a);
  static Call potrs_batched(Uplo uplo, Matrix a, Matrix b);
  static Checked getrf_batched(Matrix a, int* pivots);  ///< It does not pivot without them.
  static Call getrs_batched(Op op, Matrix a, int* pivots, Matrix b);
  static Checked getri_batched(Matrix a, int* pivots);
  static Checked eigensolver(const Eigenproblem<T>& problem, Real<T>* w);
  static Checked gesvd(SvdMethod method, const Svd<T>& problem);
  static Checked gesvd_randomized(const Svd<T>& problem, Index k, const Randomized& sampling);
  static Checked hetrd(Uplo uplo, Matrix a, Real<T>* d, Real<T>* e, T* tau);
  static Checked ungtr(Uplo uplo, Matrix a, T* tau);
  static Checked unmtr(Side side, Uplo uplo, Op op, Matrix a, T* tau, Matrix c);
};

}  // namespace gabbro::tester::vendor
