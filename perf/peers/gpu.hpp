// The peers of gabbro-tester that every vendor's BLAS has in the same form. A backend's peers.cpp adds the
// rest.
#pragma once

#include <blas.hpp>
#include <climits>
#include <vendor.hpp>

namespace gabbro::tester::vendor {

using blas::native, blas::option, blas::pick;

template <class T>
using Buffer = Kokkos::View<T*, Exec::memory_space>;

template <class Status>
void check(Status status) {
  blas::check(status, "tester");
}

/// Reads the first info that is not 0.
inline std::function<int()> first_failure(const Buffer<int>& infos) {
  return [infos] {
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), infos);
    for (std::size_t b = 0; b < on_host.size(); ++b) {
      if (on_host(b) != 0) return on_host(b);
    }
    return 0;
  };
}

/// call(an info for each of `count` matrices).
template <class F>
Checked with_infos(Index count, const F& call) {
  const Buffer<int> infos("infos", count);
  return {[=] { call(infos.data()); }, first_failure(infos)};
}

inline auto operation(Op op) { return blas::operation(lapack::letter(op)); }

/// For routines that take no ConjTrans of a real matrix.
template <class T>
auto adjoint_operation(Op op) {
  return operation(op == Op::NoTrans || is_complex<T> ? op : Op::Trans);
}

/// As a user would make it, with the library's own choice of workspace and algorithms.
inline auto blas_handle() {
  static const auto handle = [] {
    blas::Handle made;
    if (!made.open(runtime::stream_of(Exec()))) throw std::runtime_error("the vendor's BLAS did not start");
    Kokkos::push_finalize_hook([made] {});  // which holds it until then
    return made.get();
  }();
  return handle;
}

template <class T>
void Peer<T>::copy_columns(const T* from, T* to, Index rows, Index cols, Index ld) {
  const std::size_t pitch = ld * sizeof(T);
  if (const char* failure =
          runtime::copy_lines(to, pitch, from, pitch, rows * sizeof(T), cols, runtime::stream_of(Exec())))
    throw Refusal(failure);
}

template <class T>
Call Peer<T>::gemm(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, T beta, Matrix c) {
  return [=, handle = blas_handle()] {
    check(blas::gemm<T>()(handle, operation(op_a), operation(op_b), c.rows, c.cols, a.cols_of(op_a),
                          native(&alpha), native(a.data), a.ld, native(b.data), b.ld, native(&beta),
                          native(c.data), c.ld));
  };
}

template <class T>
Call Peer<T>::herk(Uplo uplo, Op op, Real<T> alpha, Matrix a, Real<T> beta, Matrix c) {
  return [=, handle = blas_handle()] {
    check(blas::herk<T>()(handle, option(uplo), operation(op), c.rows, a.cols_of(op), &alpha, native(a.data),
                          a.ld, &beta, native(c.data), c.ld));
  };
}

template <class T>
Call Peer<T>::syrk(Uplo uplo, Op op, T alpha, Matrix a, T beta, Matrix c) {
  return [=, handle = blas_handle()] {
    check(blas::syrk<T>()(handle, option(uplo), operation(op), c.rows, a.cols_of(op), native(&alpha),
                          native(a.data), a.ld, native(&beta), native(c.data), c.ld));
  };
}

template <class T>
Call Peer<T>::trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b) {
  return [=, handle = blas_handle()] {
    check(blas::trsm<T>()(handle, option(side), option(uplo), operation(op), option(diag), b.rows, b.cols,
                          native(&alpha), native(a.data), a.ld, native(b.data), b.ld));
  };
}

template <class T>
Call Peer<T>::gemv(Op op, T alpha, Matrix a, Matrix x, T beta, Matrix y) {
  return [=, handle = blas_handle()] {
    check(blas::gemv<T>()(handle, operation(op), a.rows, a.cols, native(&alpha), native(a.data), a.ld,
                          native(x.data), 1, native(&beta), native(y.data), 1));
  };
}

template <class T>
Call Peer<T>::trsv(Uplo uplo, Op op, Diag diag, Matrix a, Matrix x) {
  return [=, handle = blas_handle()] {
    check(blas::trsv<T>()(handle, option(uplo), operation(op), option(diag), a.rows, native(a.data), a.ld,
                          native(x.data), 1));
  };
}

inline int count_of(Index count) {
  if (count > INT_MAX) throw std::runtime_error("the peers take no more than 2^31 - 1 matrices");
  return static_cast<int>(count);
}

template <class T>
Call Peer<T>::gemm_batched(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, Matrix c) {
  return [=, handle = blas_handle(), beta = T(0)] {
    const auto stride = [](const Matrix& x) { return Index{x.ld} * x.cols; };
    check(blas::gemm_strided<T>()(handle, operation(op_a), operation(op_b), c.rows, c.cols, a.cols_of(op_a),
                                  native(&alpha), native(a.data), a.ld, stride(a), native(b.data), b.ld,
                                  stride(b), native(&beta), native(c.data), c.ld, stride(c),
                                  count_of(c.count)));
  };
}

template <class T>
Call Peer<T>::trsm_batched(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b) {
  return [=, handle = blas_handle()] {
    check(blas::trsm_batched<T>()(handle, option(side), option(uplo), operation(op), option(diag), b.rows,
                                  b.cols, native(&alpha), native(a.pointers), a.ld, native(b.pointers), b.ld,
                                  count_of(b.count)));
  };
}

}  // namespace gabbro::tester::vendor
