// The C interface's factorizations, solvers and inverses of one matrix.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
extern "C" {

gabbro_status GABBRO_C_NAME(potrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    potrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), value_at(exec, info));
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
         value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(potri)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    potri(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(pocon)(gabbro_queue queue, char uplo, Index n, const C* a, Index lda, R anorm,
                                   R* rcond) {
  return run(__func__, queue, [&](const auto& exec) {
    pocon(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), anorm, value_at(exec, rcond));
  });
}

gabbro_status GABBRO_HERMITIAN(gst)(gabbro_queue queue, int itype, char uplo, Index n, C* a, Index lda,
                                    const C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    hegst(exec, itype, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, n, ldb));
  });
}

gabbro_status GABBRO_C_NAME(getrf)(gabbro_queue queue, Index m, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    getrf(exec, matrix(exec, "a", a, m, n, lda), pivots(exec, ipiv, std::min(m, n)), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getrs)(gabbro_queue queue, char trans, Index n, Index nrhs, const C* a, Index lda,
                                   const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    getrs(exec, as_op(trans), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(getrf_nopiv)(gabbro_queue queue, Index m, Index n, C* a, Index lda, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    getrf_nopiv(exec, matrix(exec, "a", a, m, n, lda), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getrs_nopiv)(gabbro_queue queue, char trans, Index n, Index nrhs, const C* a,
                                         Index lda, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    getrs_nopiv(exec, as_op(trans), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(gesv)(gabbro_queue queue, Index n, Index nrhs, C* a, Index lda, int* ipiv, C* b,
                                  Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gesv(exec, matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), matrix(exec, "b", b, n, nrhs, ldb),
         value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(getri)(gabbro_queue queue, Index n, C* a, Index lda, const int* ipiv, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    getri(exec, matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gecon)(gabbro_queue queue, char norm, Index n, const C* a, Index lda, R anorm,
                                   R* rcond) {
  return run(__func__, queue, [&](const auto& exec) {
    gecon(exec, as_norm(norm), matrix(exec, "a", a, n, n, lda), anorm, value_at(exec, rcond));
  });
}

gabbro_status GABBRO_C_NAME(laswp)(gabbro_queue queue, Index m, Index n, C* a, Index lda, Index k1, Index k2,
                                   const int* ipiv, int incx) {
  return run(__func__, queue, [&](const auto& exec) {
    laswp(exec, matrix(exec, "a", a, m, n, lda), k1, k2, pivots(exec, ipiv, k2), incx);
  });
}

gabbro_status GABBRO_C_NAME(trtri)(gabbro_queue queue, char uplo, char diag, Index n, C* a, Index lda,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    trtri(exec, as_uplo(uplo), as_diag(diag), matrix(exec, "a", a, n, n, lda), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(trtri_diag)(gabbro_queue queue, char uplo, char diag, Index n, Index nb,
                                        const C* a, Index lda, C* inva, Index ldinva) {
  return run(__func__, queue, [&](const auto& exec) {
    trtri_diag(exec, as_uplo(uplo), as_diag(diag), matrix(exec, "a", a, n, n, lda),
               matrix(exec, "inva", inva, nb, n, ldinva));
  });
}

static_assert(sizeof(Inertia) == 3 * sizeof(int));
gabbro_status GABBRO_C_NAME(inertia)(gabbro_queue queue, char uplo, Index n, const C* a, Index lda,
                                     const int* ipiv, int* counts) {
  return run(__func__, queue, [&](const auto& exec) {
    inertia(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
            value_at(exec, reinterpret_cast<Inertia*>(counts)));
  });
}

gabbro_status GABBRO_C_NAME(sytrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    sytrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), value_at(exec, info));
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
         matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(hetrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    hetrf(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n), value_at(exec, info));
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
         matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}
#endif

}  // extern "C"
}  // namespace gabbro::c
