// The C interface's routines for strided batches.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
extern "C" {

gabbro_status GABBRO_C_NAME(gemm_strided)(gabbro_queue queue, char transa, char transb, Index m, Index n,
                                          Index k, const C* alpha, const C* a, Index lda, Index stride_a,
                                          const C* b, Index ldb, Index stride_b, const C* beta, C* c,
                                          Index ldc, Index stride_c, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Op op_a = as_op(transa), op_b = as_op(transb);
    batched::gemm(exec, op_a, op_b, number("alpha", alpha), batch("a", a, m, k, lda, stride_a, count, op_a),
                  batch("b", b, k, n, ldb, stride_b, count, op_b), number("beta", beta),
                  batch("c", c, m, n, ldc, stride_c, count));
  });
}

gabbro_status GABBRO_C_NAME(trsm_strided)(gabbro_queue queue, char side, char uplo, char trans, char diag,
                                          Index m, Index n, const C* alpha, const C* a, Index lda,
                                          Index stride_a, C* b, Index ldb, Index stride_b, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    batched::trsm(exec, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
                  batch("a", a, order, order, lda, stride_a, count),
                  batch("b", b, m, n, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_C_NAME(potrf_strided)(gabbro_queue queue, char uplo, Index n, C* a, Index lda,
                                           Index stride_a, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::potrf(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(potrs_strided)(gabbro_queue queue, char uplo, Index n, Index nrhs, const C* a,
                                           Index lda, Index stride_a, C* b, Index ldb, Index stride_b,
                                           Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::potrs(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_C_NAME(posv_strided)(gabbro_queue queue, char uplo, Index n, Index nrhs, C* a, Index lda,
                                          Index stride_a, C* b, Index ldb, Index stride_b, int* infos,
                                          Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::posv(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                  batch("b", b, n, nrhs, ldb, stride_b, count), infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrf_strided)(gabbro_queue queue, Index m, Index n, C* a, Index lda,
                                           Index stride_a, int* ipiv, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrf(exec, batch("a", a, m, n, lda, stride_a, count), pivots(exec, ipiv, std::min(m, n), count),
                   infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrs_strided)(gabbro_queue queue, char trans, Index n, Index nrhs, const C* a,
                                           Index lda, Index stride_a, const int* ipiv, C* b, Index ldb,
                                           Index stride_b, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrs(exec, as_op(trans), batch("a", a, n, n, lda, stride_a, count),
                   pivots(exec, ipiv, n, count), batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_C_NAME(gesv_strided)(gabbro_queue queue, Index n, Index nrhs, C* a, Index lda,
                                          Index stride_a, int* ipiv, C* b, Index ldb, Index stride_b,
                                          int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gesv(exec, batch("a", a, n, n, lda, stride_a, count), pivots(exec, ipiv, n, count),
                  batch("b", b, n, nrhs, ldb, stride_b, count), infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getri_strided)(gabbro_queue queue, Index n, C* a, Index lda, Index stride_a,
                                           const int* ipiv, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getri(exec, batch("a", a, n, n, lda, stride_a, count), pivots(exec, ipiv, n, count),
                   infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrf_nopiv_strided)(gabbro_queue queue, Index m, Index n, C* a, Index lda,
                                                 Index stride_a, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrf_nopiv(exec, batch("a", a, m, n, lda, stride_a, count), infos_at(exec, infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrs_nopiv_strided)(gabbro_queue queue, char trans, Index n, Index nrhs,
                                                 const C* a, Index lda, Index stride_a, C* b, Index ldb,
                                                 Index stride_b, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrs_nopiv(exec, as_op(trans), batch("a", a, n, n, lda, stride_a, count),
                         batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_C_NAME(gels_strided)(gabbro_queue queue, char trans, Index m, Index n, Index nrhs, C* a,
                                          Index lda, Index stride_a, C* b, Index ldb, Index stride_b,
                                          int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gels(exec, as_op(trans), batch("a", a, m, n, lda, stride_a, count),
                  batch("b", b, std::max(m, n), nrhs, ldb, stride_b, count), infos_at(exec, infos, count));
  });
}

}  // extern "C"
}  // namespace gabbro::c
