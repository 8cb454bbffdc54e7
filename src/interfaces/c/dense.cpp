// The C interface's routines for one matrix.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
extern "C" {

gabbro_status GABBRO_C_NAME(gemm)(gabbro_queue queue, char transa, char transb, Index m, Index n, Index k,
                                  const C* alpha, const C* a, Index lda, const C* b, Index ldb, const C* beta,
                                  C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Op op_a = as_op(transa), op_b = as_op(transb);
    gemm(exec, op_a, op_b, number("alpha", alpha), matrix(exec, "a", a, m, k, lda, op_a),
         matrix(exec, "b", b, k, n, ldb, op_b), number("beta", beta), matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(trsm)(gabbro_queue queue, char side, char uplo, char trans, char diag, Index m,
                                  Index n, const C* alpha, const C* a, Index lda, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    trsm(exec, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
         matrix(exec, "a", a, order, order, lda), matrix(exec, "b", b, m, n, ldb));
  });
}

gabbro_status GABBRO_C_NAME(potrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    potrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(potrs)(gabbro_queue queue, char uplo, Index n, Index nrhs, const C* a, Index lda,
                                   C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    potrs(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(posv)(gabbro_queue queue, char uplo, Index n, Index nrhs, C* a, Index lda, C* b,
                                  Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    posv(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, nrhs, ldb),
         info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(potri)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    potri(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getrf)(gabbro_queue queue, Index m, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    getrf(exec, matrix(exec, "a", a, m, n, lda), pivots(exec, ipiv, std::min(m, n)), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getrs)(gabbro_queue queue, char trans, Index n, Index nrhs, const C* a, Index lda,
                                   const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    getrs(exec, as_op(trans), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(gesv)(gabbro_queue queue, Index n, Index nrhs, C* a, Index lda, int* ipiv, C* b,
                                  Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gesv(exec, matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), matrix(exec, "b", b, n, nrhs, ldb),
         info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getri)(gabbro_queue queue, Index n, C* a, Index lda, const int* ipiv, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    getri(exec, matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gels)(gabbro_queue queue, char trans, Index m, Index n, Index nrhs, C* a,
                                  Index lda, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gels(exec, as_op(trans), matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, std::max(m, n), nrhs, ldb),
         info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(sytrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    sytrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(sytrs)(gabbro_queue queue, char uplo, Index n, Index nrhs, const C* a, Index lda,
                                   const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    sytrs(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(sysv)(gabbro_queue queue, char uplo, Index n, Index nrhs, C* a, Index lda,
                                  int* ipiv, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    sysv(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
         matrix(exec, "b", b, n, nrhs, ldb), info_at(exec, info));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(hetrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    hetrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), info_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(hetrs)(gabbro_queue queue, char uplo, Index n, Index nrhs, const C* a, Index lda,
                                   const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    hetrs(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(hesv)(gabbro_queue queue, char uplo, Index n, Index nrhs, C* a, Index lda,
                                  int* ipiv, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    hesv(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
         matrix(exec, "b", b, n, nrhs, ldb), info_at(exec, info));
  });
}
#endif

}  // extern "C"
}  // namespace gabbro::c
