// ScaLAPACK, for the tester to time and for the tests to compare with.
#pragma once

#include <dlfcn.h>

#include <array>
#include <gabbro/mpi.hpp>

#include "lapack.hpp"

namespace gabbro::scalapack {

using lapack::C, lapack::Z, lapack::letter;
using Char = const char&;
using Int = const int&;
using Length = std::size_t;

// A matrix is four arguments: the local array, where it starts, and the descriptor.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): ScaLAPACK's names
#define GABBRO_MATRIX void*, Int, Int, const int*
#define GABBRO_SCALAPACK(name, ...)      \
  using Type_##name = void(__VA_ARGS__); \
  extern "C" {                           \
  Type_##name ps##name##_;               \
  Type_##name pd##name##_;               \
  Type_##name pc##name##_;               \
  Type_##name pz##name##_;               \
  }                                      \
  inline constexpr std::array linked_##name { ps##name##_, pd##name##_, pc##name##_, pz##name##_ }

GABBRO_SCALAPACK(gemm, Char, Char, Int, Int, Int, const void*, GABBRO_MATRIX, GABBRO_MATRIX, const void*,
                 GABBRO_MATRIX);
GABBRO_SCALAPACK(trsm, Char, Char, Char, Char, Int, Int, const void*, GABBRO_MATRIX, GABBRO_MATRIX);
GABBRO_SCALAPACK(potrf, Char, Int, GABBRO_MATRIX, int&, Length);
GABBRO_SCALAPACK(potri, Char, Int, GABBRO_MATRIX, int&, Length);
GABBRO_SCALAPACK(potrs, Char, Int, Int, GABBRO_MATRIX, GABBRO_MATRIX, int&, Length);
GABBRO_SCALAPACK(posv, Char, Int, Int, GABBRO_MATRIX, GABBRO_MATRIX, int&, Length);
GABBRO_SCALAPACK(getrf, Int, Int, GABBRO_MATRIX, int*, int&);
GABBRO_SCALAPACK(getrs, Char, Int, Int, GABBRO_MATRIX, const int*, GABBRO_MATRIX, int&, Length);
GABBRO_SCALAPACK(gesv, Int, Int, GABBRO_MATRIX, int*, GABBRO_MATRIX, int&);
GABBRO_SCALAPACK(geqrf, Int, Int, GABBRO_MATRIX, void*, void*, Int, int&);
GABBRO_SCALAPACK(gels, Char, Int, Int, Int, GABBRO_MATRIX, GABBRO_MATRIX, void*, Int, int&, Length);
#undef GABBRO_SCALAPACK
#undef GABBRO_MATRIX

extern "C" {
int Csys2blacs_handle(MPI_Comm communicator);
void Cblacs_gridmap(int* context, int* ranks, int ld, int rows, int cols);
void Cblacs_gridexit(int context);
}
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

class Context {
 public:
  /// Of these ranks of the world, which fill it column by column.
  Context(int rows, std::vector<int> ranks) { map(rows, std::move(ranks)); }

  /// Of all the ranks.
  Context(const mpi::Grid& grid, mpi::Order order) {
    std::vector<int> ranks(grid.size());
    for (int p = 0; p < grid.size(); ++p)
      ranks[p] = order == mpi::Order::RowMajor ? p % grid.rows() * grid.cols() + p / grid.rows() : p;
    map(grid.rows(), ranks);
  }
  ~Context() {
    if (handle_ >= 0) Cblacs_gridexit(handle_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Negative on a rank that is outside it.
  int handle() const { return handle_; }

 private:
  void map(int rows, std::vector<int> ranks) {
    Cblacs_gridmap(&handle_, ranks.data(), rows, rows, static_cast<int>(ranks.size()) / rows);
  }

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

/// All of a matrix from (start, start) on.
struct Matrix {
  void* local;
  Descriptor descriptor;
  int start = 1;

  int rows() const { return descriptor[2] - start + 1; }
  int cols() const { return descriptor[3] - start + 1; }
};

#define GABBRO_AT(x) (x).local, (x).start, (x).start, (x).descriptor.data()
#define GABBRO_FIND(name) find(#name, linked_##name)

/// The routines that the program is linked with, or those of a library from dlopen.
template <class T>
struct Routines {
  void* library = nullptr;

  void gemm(Op op_a, Op op_b, T alpha, const Matrix& a, const Matrix& b, T beta, const Matrix& c) const {
    GABBRO_FIND(gemm)
    (letter(op_a), letter(op_b), c.rows(), c.cols(), op_a == Op::NoTrans ? a.cols() : a.rows(), &alpha,
     GABBRO_AT(a), GABBRO_AT(b), &beta, GABBRO_AT(c));
  }
  void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, const Matrix& a, const Matrix& b) const {
    GABBRO_FIND(trsm)
    (letter(side), letter(uplo), letter(op), letter(diag), b.rows(), b.cols(), &alpha, GABBRO_AT(a),
     GABBRO_AT(b));
  }
  int potrf(Uplo uplo, const Matrix& a) const {
    return info_of([&](int& info) { GABBRO_FIND(potrf)(letter(uplo), a.rows(), GABBRO_AT(a), info, 1); });
  }
  int potri(Uplo uplo, const Matrix& a) const {
    return info_of([&](int& info) { GABBRO_FIND(potri)(letter(uplo), a.rows(), GABBRO_AT(a), info, 1); });
  }
  int potrs(Uplo uplo, const Matrix& a, const Matrix& b) const {
    return info_of([&](int& info) {
      GABBRO_FIND(potrs)(letter(uplo), b.rows(), b.cols(), GABBRO_AT(a), GABBRO_AT(b), info, 1);
    });
  }
  int posv(Uplo uplo, const Matrix& a, const Matrix& b) const {
    return info_of([&](int& info) {
      GABBRO_FIND(posv)(letter(uplo), b.rows(), b.cols(), GABBRO_AT(a), GABBRO_AT(b), info, 1);
    });
  }
  int getrf(const Matrix& a, int* ipiv) const {
    return info_of([&](int& info) { GABBRO_FIND(getrf)(a.rows(), a.cols(), GABBRO_AT(a), ipiv, info); });
  }
  int getrs(Op op, const Matrix& a, const int* ipiv, const Matrix& b) const {
    return info_of([&](int& info) {
      GABBRO_FIND(getrs)(letter(op), b.rows(), b.cols(), GABBRO_AT(a), ipiv, GABBRO_AT(b), info, 1);
    });
  }
  int gesv(const Matrix& a, int* ipiv, const Matrix& b) const {
    return info_of([&](int& info) {
      GABBRO_FIND(gesv)(b.rows(), b.cols(), GABBRO_AT(a), ipiv, GABBRO_AT(b), info);
    });
  }
  int geqrf(const Matrix& a, T* tau) const {
    return with_work([&](T* work, int length, int& info) {
      GABBRO_FIND(geqrf)(a.rows(), a.cols(), GABBRO_AT(a), tau, work, length, info);
    });
  }
  int gels(Op op, const Matrix& a, const Matrix& b) const {
    const char trans = op == Op::NoTrans ? 'N' : detail::is_complex<T> ? 'C' : 'T';
    return with_work([&](T* work, int length, int& info) {
      GABBRO_FIND(gels)
      (trans, a.rows(), a.cols(), b.cols(), GABBRO_AT(a), GABBRO_AT(b), work, length, info, 1);
    });
  }

 private:
  template <class Routine>
  Routine find(const std::string& name, const std::array<Routine, 4>& linked) const {
    constexpr int scalar = (detail::is_complex<T> ? 2 : 0) + (sizeof(detail::Real<T>) == 8 ? 1 : 0);
    return library == nullptr ? linked[scalar]
                              : reinterpret_cast<Routine>(
                                    dlsym(library, (std::string{'p', "sdcz"[scalar]} + name + '_').c_str()));
  }
  template <class Call>
  static int info_of(const Call& call) {
    int info = -1;
    return call(info), info;
  }
  template <class Call>
  static int with_work(const Call& call) {
    std::vector<T> work(1);
    if (const int info = info_of([&](int& status) { call(work.data(), -1, status); })) return info;
    work.resize(static_cast<std::size_t>(1.001 * detail::real_part(work[0])) + 1);
    return info_of([&](int& status) { call(work.data(), static_cast<int>(work.size()), status); });
  }
};

#undef GABBRO_AT
#undef GABBRO_FIND

/// libgabbro_scalapack, for Routines. It is looked for as the program's own libraries are.
inline void* open_drop_in() {
  void* const library = dlopen("libgabbro_scalapack.so", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

}  // namespace gabbro::scalapack
