// The C interface's routines over MPI, for one scalar.
#include <gabbro/mpi.hpp>
#include <interfaces/c/arguments.hpp>
#include <interfaces/mpi/grid.hpp>

#define GABBRO_PARALLEL_JOIN(letter, name) gabbro_p##letter##name
#define GABBRO_PARALLEL_EXPAND(letter, name) GABBRO_PARALLEL_JOIN(letter, name)
#define GABBRO_PARALLEL(name) GABBRO_PARALLEL_EXPAND(GABBRO_PRECISION, name)
#if GABBRO_IS_COMPLEX
#define GABBRO_PARALLEL_HERMITIAN(name) GABBRO_PARALLEL(he##name)
#define GABBRO_PARALLEL_ORTHOGONAL(name) GABBRO_PARALLEL(un##name)
#else
#define GABBRO_PARALLEL_HERMITIAN(name) GABBRO_PARALLEL(sy##name)
#define GABBRO_PARALLEL_ORTHOGONAL(name) GABBRO_PARALLEL(or ##name)
#endif

namespace gabbro::c {
namespace {

using Descriptor = const int*;
using Grid = const mpi::Grid&;

/// With `op`, the submatrix for which op(A) is m x n.
template <class Exec, class Given>
auto part(const Exec& /*exec*/, Grid grid, int m, int n, Given* a, int ia, int ja, Descriptor descriptor,
          Op op = Op::NoTrans) {
  if (op != Op::NoTrans) std::swap(m, n);
  return mpi::from_scalapack<typename Exec::memory_space>(grid, reinterpret_cast<ValueOf<Given>*>(a),
                                                          descriptor)
      .submatrix(ia, ja, m, n);
}

/// ipiv or tau, whose length C does not tell.
template <class Exec, class Given>
auto tied(const Exec& /*exec*/, Given* entries) {
  using View = Kokkos::View<ValueOf<Given>*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
  return View(reinterpret_cast<ValueOf<Given>*>(entries), entries != nullptr ? INT_MAX : 0);
}

}  // namespace

extern "C" {

gabbro_status GABBRO_PARALLEL(gemm)(gabbro_queue queue, gabbro_grid grid, char transa, char transb, int m,
                                    int n, int k, const C* alpha, const C* a, int ia, int ja,
                                    Descriptor desca, const C* b, int ib, int jb, Descriptor descb,
                                    const C* beta, C* c, int ic, int jc, Descriptor descc) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    const Op op_a = as_op(transa), op_b = as_op(transb);
    mpi::gemm(exec, on, op_a, op_b, number("alpha", alpha), part(exec, on, m, k, a, ia, ja, desca, op_a),
              part(exec, on, k, n, b, ib, jb, descb, op_b), number("beta", beta),
              part(exec, on, m, n, c, ic, jc, descc));
  });
}

gabbro_status GABBRO_PARALLEL_HERMITIAN(rk)(gabbro_queue queue, gabbro_grid grid, char uplo, char trans,
                                            int n, int k, const R* alpha, const C* a, int ia, int ja,
                                            Descriptor desca, const R* beta, C* c, int ic, int jc,
                                            Descriptor descc) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    mpi::herk(exec, on, as_uplo(uplo), as_op(trans), number("alpha", alpha),
              part(exec, on, n, k, a, ia, ja, desca, as_op(trans)), number("beta", beta),
              part(exec, on, n, n, c, ic, jc, descc));
  });
}

gabbro_status GABBRO_PARALLEL(trsm)(gabbro_queue queue, gabbro_grid grid, char side, char uplo, char trans,
                                    char diag, int m, int n, const C* alpha, const C* a, int ia, int ja,
                                    Descriptor desca, C* b, int ib, int jb, Descriptor descb) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    const int order = as_side(side) == Side::Left ? m : n;
    mpi::trsm(exec, on, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
              part(exec, on, order, order, a, ia, ja, desca), part(exec, on, m, n, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(potrf)(gabbro_queue queue, gabbro_grid grid, char uplo, int n, C* a, int ia,
                                     int ja, Descriptor desca, int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::potrf(exec, on, as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca));
  });
}

gabbro_status GABBRO_PARALLEL(potrs)(gabbro_queue queue, gabbro_grid grid, char uplo, int n, int nrhs,
                                     const C* a, int ia, int ja, Descriptor desca, C* b, int ib, int jb,
                                     Descriptor descb) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    mpi::potrs(exec, on, as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca),
               part(exec, on, n, nrhs, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(posv)(gabbro_queue queue, gabbro_grid grid, char uplo, int n, int nrhs, C* a,
                                    int ia, int ja, Descriptor desca, C* b, int ib, int jb, Descriptor descb,
                                    int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::posv(exec, on, as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca),
                       part(exec, on, n, nrhs, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(potri)(gabbro_queue queue, gabbro_grid grid, char uplo, int n, C* a, int ia,
                                     int ja, Descriptor desca, int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::potri(exec, on, as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca));
  });
}

gabbro_status GABBRO_PARALLEL_HERMITIAN(gst)(gabbro_queue queue, gabbro_grid grid, int itype, char uplo,
                                             int n, C* a, int ia, int ja, Descriptor desca, const C* b,
                                             int ib, int jb, Descriptor descb) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    mpi::hegst(exec, on, itype, as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca),
               part(exec, on, n, n, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(getrf)(gabbro_queue queue, gabbro_grid grid, int m, int n, C* a, int ia, int ja,
                                     Descriptor desca, int* ipiv, int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::getrf(exec, on, part(exec, on, m, n, a, ia, ja, desca), tied(exec, ipiv));
  });
}

gabbro_status GABBRO_PARALLEL(getrs)(gabbro_queue queue, gabbro_grid grid, char trans, int n, int nrhs,
                                     const C* a, int ia, int ja, Descriptor desca, const int* ipiv, C* b,
                                     int ib, int jb, Descriptor descb) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    mpi::getrs(exec, on, as_op(trans), part(exec, on, n, n, a, ia, ja, desca), tied(exec, ipiv),
               part(exec, on, n, nrhs, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(gesv)(gabbro_queue queue, gabbro_grid grid, int n, int nrhs, C* a, int ia,
                                    int ja, Descriptor desca, int* ipiv, C* b, int ib, int jb,
                                    Descriptor descb, int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::gesv(exec, on, part(exec, on, n, n, a, ia, ja, desca), tied(exec, ipiv),
                       part(exec, on, n, nrhs, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(geqrf)(gabbro_queue queue, gabbro_grid grid, int m, int n, C* a, int ia, int ja,
                                     Descriptor desca, C* tau) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    mpi::geqrf(exec, on, part(exec, on, m, n, a, ia, ja, desca), tied(exec, tau));
  });
}

gabbro_status GABBRO_PARALLEL_ORTHOGONAL(mqr)(gabbro_queue queue, gabbro_grid grid, char side, char trans,
                                              int m, int n, int k, const C* a, int ia, int ja,
                                              Descriptor desca, const C* tau, C* c, int ic, int jc,
                                              Descriptor descc) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    const int order = as_side(side) == Side::Left ? m : n;
    if (k > order) throw Error("k is " + std::to_string(k) + " but Q has order " + std::to_string(order));
    mpi::unmqr(exec, on, as_side(side), as_op(trans), part(exec, on, order, k, a, ia, ja, desca),
               tied(exec, tau), part(exec, on, m, n, c, ic, jc, descc));
  });
}

gabbro_status GABBRO_PARALLEL(gels)(gabbro_queue queue, gabbro_grid grid, char trans, int m, int n, int nrhs,
                                    C* a, int ia, int ja, Descriptor desca, C* b, int ib, int jb,
                                    Descriptor descb, int* info) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    int& failed = place_for("info", info);
    failed = mpi::gels(exec, on, as_op(trans), part(exec, on, m, n, a, ia, ja, desca),
                       part(exec, on, std::max(m, n), nrhs, b, ib, jb, descb));
  });
}

gabbro_status GABBRO_PARALLEL(lange)(gabbro_queue queue, gabbro_grid grid, char norm, int m, int n,
                                     const C* a, int ia, int ja, Descriptor desca, R* result) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    R& size = place_for("result", result);
    size = mpi::lange(exec, on, as_norm(norm), part(exec, on, m, n, a, ia, ja, desca));
  });
}

gabbro_status GABBRO_PARALLEL(lantr)(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, char diag,
                                     int m, int n, const C* a, int ia, int ja, Descriptor desca, R* result) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    R& size = place_for("result", result);
    size = mpi::lantr(exec, on, as_norm(norm), as_uplo(uplo), as_diag(diag),
                      part(exec, on, m, n, a, ia, ja, desca));
  });
}

gabbro_status GABBRO_PARALLEL(lansy)(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, int n,
                                     const C* a, int ia, int ja, Descriptor desca, R* result) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    R& size = place_for("result", result);
    size = mpi::lansy(exec, on, as_norm(norm), as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_PARALLEL(lanhe)(gabbro_queue queue, gabbro_grid grid, char norm, char uplo, int n,
                                     const C* a, int ia, int ja, Descriptor desca, R* result) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    R& size = place_for("result", result);
    size = mpi::lanhe(exec, on, as_norm(norm), as_uplo(uplo), part(exec, on, n, n, a, ia, ja, desca));
  });
}
#endif

gabbro_status GABBRO_PARALLEL(gemr2d)(gabbro_queue queue, gabbro_grid grid, int m, int n, gabbro_grid grid_a,
                                      const C* a, int ia, int ja, Descriptor desca, gabbro_grid grid_b, C* b,
                                      int ib, int jb, Descriptor descb) {
  return run(__func__, queue, grid, [&](const auto& exec, Grid on) {
    const mpi::Grid &from = grid_of("grid_a", grid_a), &to = grid_of("grid_b", grid_b);
    mpi::redistribute(exec, on, from, part(exec, from, m, n, a, ia, ja, desca), to,
                      part(exec, to, m, n, b, ib, jb, descb));
  });
}

}  // extern "C"
}  // namespace gabbro::c
