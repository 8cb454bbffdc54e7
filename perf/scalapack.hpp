// ScaLAPACK, for the tester to time and for the tests to compare with.
#pragma once

#include <array>
#include <gabbro/mpi.hpp>

#include "lapack.hpp"

namespace gabbro::scalapack {

using lapack::C, lapack::Z, lapack::letter;
using Char = const char&;
using Int = const int&;
using Length = std::size_t;

// A matrix is four arguments: the local array, where it starts, and the descriptor.
template <class T>
using Potrf = void(Char, Int, T*, Int, Int, const int*, int&, Length);
template <class T>
using Potrs = void(Char, Int, Int, const T*, Int, Int, const int*, T*, Int, Int, const int*, int&, Length);
template <class T>
using Trsm = void(Char, Char, Char, Char, Int, Int, const T&, const T*, Int, Int, const int*, T*, Int, Int,
                  const int*);
template <class T>
using Gemm = void(Char, Char, Int, Int, Int, const T&, const T*, Int, Int, const int*, const T*, Int, Int,
                  const int*, const T&, T*, Int, Int, const int*);

// NOLINTBEGIN(readability-identifier-naming): ScaLAPACK's names
extern "C" {
Potrf<float> pspotrf_;
Potrf<double> pdpotrf_;
Potrf<C> pcpotrf_;
Potrf<Z> pzpotrf_;
Potrs<float> pspotrs_;
Potrs<double> pdpotrs_;
Potrs<C> pcpotrs_;
Potrs<Z> pzpotrs_;
Trsm<float> pstrsm_;
Trsm<double> pdtrsm_;
Trsm<C> pctrsm_;
Trsm<Z> pztrsm_;
Gemm<float> psgemm_;
Gemm<double> pdgemm_;
Gemm<C> pcgemm_;
Gemm<Z> pzgemm_;
int Csys2blacs_handle(MPI_Comm communicator);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridexit(int context);
}
// NOLINTEND(readability-identifier-naming)

template <class T, class... Routines>
auto of_scalar(Routines*... routines) {
  return std::get<(detail::is_complex<T> ? 2 : 0) + (sizeof(detail::Real<T>) == 8 ? 1 : 0)>(
      std::tuple(routines...));
}

class Context {
 public:
  Context(const mpi::Grid& grid, mpi::Order order) {
    Cblacs_gridinit(&handle_, order == mpi::Order::RowMajor ? "R" : "C", grid.rows(), grid.cols());
  }
  ~Context() { Cblacs_gridexit(handle_); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  int handle() const { return handle_; }

 private:
  int handle_ = Csys2blacs_handle(MPI_COMM_WORLD);
};

using Descriptor = std::array<int, 9>;

inline Descriptor descriptor(int context, const mpi::Distribution& a, Index ld) {
  const auto narrow = [](Index value) { return static_cast<int>(value); };
  return {1,
          context,
          narrow(a.rows),
          narrow(a.cols),
          narrow(a.row_block),
          narrow(a.col_block),
          a.first_row,
          a.first_col,
          narrow(std::max<Index>(ld, 1))};
}

template <class T>
struct Matrix {
  T* local;
  Descriptor descriptor;

  int rows() const { return descriptor[2]; }
  int cols() const { return descriptor[3]; }
};

template <class T>
int potrf(Uplo uplo, const Matrix<T>& a) {
  int info = 0;
  of_scalar<T>(pspotrf_, pdpotrf_, pcpotrf_, pzpotrf_)(letter(uplo), a.rows(), a.local, 1, 1,
                                                       a.descriptor.data(), info, 1);
  return info;
}

template <class T>
void potrs(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b) {
  int info = 0;
  of_scalar<T>(pspotrs_, pdpotrs_, pcpotrs_, pzpotrs_)(letter(uplo), b.rows(), b.cols(), a.local, 1, 1,
                                                       a.descriptor.data(), b.local, 1, 1,
                                                       b.descriptor.data(), info, 1);
}

template <class T>
void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, const Matrix<T>& a, const Matrix<T>& b) {
  of_scalar<T>(pstrsm_, pdtrsm_, pctrsm_, pztrsm_)(letter(side), letter(uplo), letter(op), letter(diag),
                                                   b.rows(), b.cols(), alpha, a.local, 1, 1,
                                                   a.descriptor.data(), b.local, 1, 1, b.descriptor.data());
}

template <class T>
void gemm(Op op_a, Op op_b, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta, const Matrix<T>& c) {
  of_scalar<T>(psgemm_, pdgemm_, pcgemm_, pzgemm_)(
      letter(op_a), letter(op_b), c.rows(), c.cols(), op_a == Op::NoTrans ? a.cols() : a.rows(), alpha,
      a.local, 1, 1, a.descriptor.data(), b.local, 1, 1, b.descriptor.data(), beta, c.local, 1, 1,
      c.descriptor.data());
}

}  // namespace gabbro::scalapack
