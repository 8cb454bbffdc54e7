// The precompiled routines for matrices that are distributed over a grid of ranks. Each waits.
//
// They throw on all ranks or on none: DeviceFailure once they have begun to write, and another Error before.
#pragma once

#include <gabbro/detail/cyclic.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

/// The ranks of a call. With a Network this process is one of its; without, the instances are a column of
/// them.
template <class Space>
struct RankSet {
  const char* routine;
  std::vector<Space> instances;
  Network* network = nullptr;
};

template <class Space, class T>
void grid_gemm(const RankSet<Space>& ranks, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c);

/// C := alpha A A^H + beta C.
template <class Space, class T>
void grid_herk(const RankSet<Space>& ranks, Uplo uplo, Real<T> alpha, Cyclic<const T> a, Real<T> beta,
               Cyclic<T> c);

template <class Space, class T>
void grid_trsm(const RankSet<Space>& ranks, Side side, Uplo uplo, Op op, Diag diag, T alpha,
               Cyclic<const T> a, Cyclic<T> b);

/// With a B of no columns this is potrf. It returns info, as do the others that return an int.
template <class Space, class T>
int grid_posv(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<T>& a, const Cyclic<T>& b);

template <class Space, class T>
void grid_potrs(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b);

template <class Space, class T>
int grid_potri(const RankSet<Space>& ranks, Uplo uplo, Cyclic<T> a);

template <class Space, class T>
void grid_hegst(const RankSet<Space>& ranks, int itype, Uplo uplo, Cyclic<T> a, Cyclic<const T> b);

/// With a B of no columns this is getrf.
template <class Space, class T>
int grid_gesv(const RankSet<Space>& ranks, const Cyclic<T>& a, const Tied<int>& ipiv, const Cyclic<T>& b);

template <class Space, class T>
void grid_getrs(const RankSet<Space>& ranks, Op op, const Cyclic<const T>& a, const Tied<const int>& ipiv,
                const Cyclic<T>& b);

template <class Space, class T>
void grid_geqrf(const RankSet<Space>& ranks, const Cyclic<T>& a, const Tied<T>& tau);

template <class Space, class T>
void grid_unmqr(const RankSet<Space>& ranks, Side side, Op op, const Cyclic<const T>& a,
                const Tied<const T>& tau, const Cyclic<T>& c);

template <class Space, class T>
int grid_gels(const RankSet<Space>& ranks, Op op, const Cyclic<T>& a, const Cyclic<T>& b);

/// What the elements of a distributed matrix stand for, in a norm.
struct Structure {
  enum Kind { General, Trapezoid, Symmetric, Hermitian } kind = General;
  Uplo uplo = Uplo::General;
  Diag diag = Diag::NonUnit;

  bool is_half() const { return kind == Symmetric || kind == Hermitian; }
};

template <class Space, class T>
Real<T> grid_norm(const RankSet<Space>& ranks, Norm norm, Structure structure, const Cyclic<const T>& a);

/// A process' coordinates in the grids of two matrices, or `outside`.
struct Placement {
  static constexpr Coordinates outside{-1, -1};
  Coordinates of_a, of_b;
};

/// B := A. With a Placement for each rank the two lie on other grids than that of the call. The processes
/// need not all have the same Space.
template <class Space, class T>
void grid_redistribute(const RankSet<Space>& ranks, const Cyclic<const T>& a, const Cyclic<T>& b,
                       std::vector<Placement> placements = {});

/// Copies a host matrix into its parts, or back.
template <class Space, class T>
void grid_copy(const RankSet<Space>& ranks, Matrix<T> host, const Cyclic<T>& a, bool is_upload);

/// ScaLAPACK's m x n submatrix at (ia, ja), which count from 1.
struct Submatrix {
  Index ia, ja, m, n;
};
void check_submatrix(const char* routine, const Argument& a, const Submatrix& part);

void check_distribution(Index rows, Index cols, int deal, Index block);
void check_devices(const char* routine, const char* name, const std::vector<int>& of_parts,
                   const std::vector<int>& of_instances);
void check_part(std::size_t index, std::size_t count);

}  // namespace gabbro::detail
