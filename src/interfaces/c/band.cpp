// The C interface's routines for one tridiagonal or band matrix.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
extern "C" {

gabbro_status GABBRO_C_NAME(gtsv)(gabbro_queue queue, Index n, Index nrhs, C* dl, C* d, C* du, C* b,
                                  Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gtsv(exec, vector(exec, "dl", dl, off_diagonal(n)), vector(exec, "d", d, n),
         vector(exec, "du", du, off_diagonal(n)), matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gtsv_nopiv)(gabbro_queue queue, Index n, Index nrhs, const C* dl, const C* d,
                                        const C* du, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gtsv_nopiv(exec, vector(exec, "dl", dl, off_diagonal(n)), vector(exec, "d", d, n),
               vector(exec, "du", du, off_diagonal(n)), matrix(exec, "b", b, n, nrhs, ldb),
               value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gtsv_periodic)(gabbro_queue queue, Index n, Index nrhs, const C* dl, const C* d,
                                           const C* du, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gtsv_periodic(exec, vector(exec, "dl", dl, n), vector(exec, "d", d, n), vector(exec, "du", du, n),
                  matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gttrf)(gabbro_queue queue, Index n, C* dl, C* d, C* du, C* du2, int* ipiv,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gttrf(exec, vector(exec, "dl", dl, off_diagonal(n)), vector(exec, "d", d, n),
          vector(exec, "du", du, off_diagonal(n)), vector(exec, "du2", du2, off_diagonal(n, 2)),
          pivots(exec, ipiv, n), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gttrs)(gabbro_queue queue, char trans, Index n, Index nrhs, const C* dl,
                                   const C* d, const C* du, const C* du2, const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    gttrs(exec, as_op(trans), vector(exec, "dl", dl, off_diagonal(n)), vector(exec, "d", d, n),
          vector(exec, "du", du, off_diagonal(n)), vector(exec, "du2", du2, off_diagonal(n, 2)),
          pivots(exec, ipiv, n), matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(ptsv)(gabbro_queue queue, Index n, Index nrhs, R* d, C* e, C* b, Index ldb,
                                  int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    ptsv(exec, vector(exec, "d", d, n), vector(exec, "e", e, off_diagonal(n)),
         matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(pttrf)(gabbro_queue queue, Index n, R* d, C* e, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    pttrf(exec, vector(exec, "d", d, n), vector(exec, "e", e, off_diagonal(n)), value_at(exec, info));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(pttrs)(gabbro_queue queue, char uplo, Index n, Index nrhs, const R* d, const C* e,
                                   C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    // C++ has no public form that takes the superdiagonal.
    using detail::as_batch;
    const auto beside = as_batch(vector(exec, "e", e, off_diagonal(n)));
    detail::Tridiagonals<std::decay_t<decltype(exec)>, T>::pttrs(
        {"pttrs", false}, detail::context_for("pttrs", exec), as_batch(vector(exec, "d", d, n)),
        as_uplo(uplo) == Uplo::Upper ? beside.conjugate() : beside,
        as_batch(matrix(exec, "b", b, n, nrhs, ldb)), {});
  });
}
#else
gabbro_status GABBRO_C_NAME(pttrs)(gabbro_queue queue, Index n, Index nrhs, const R* d, const C* e, C* b,
                                   Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    pttrs(exec, vector(exec, "d", d, n), vector(exec, "e", e, off_diagonal(n)),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}
#endif

gabbro_status GABBRO_C_NAME(gbsv)(gabbro_queue queue, Index n, Index kl, Index ku, Index nrhs, C* ab,
                                  Index ldab, int* ipiv, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gbsv(exec, kl, ku, matrix(exec, "ab", ab, pivoted_band_rows(kl, ku), n, ldab), pivots(exec, ipiv, n),
         matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gbtrf)(gabbro_queue queue, Index m, Index n, Index kl, Index ku, C* ab,
                                   Index ldab, int* ipiv, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gbtrf(exec, m, kl, ku, matrix(exec, "ab", ab, pivoted_band_rows(kl, ku), n, ldab),
          pivots(exec, ipiv, std::min(m, n)), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gbtrs)(gabbro_queue queue, char trans, Index n, Index kl, Index ku, Index nrhs,
                                   const C* ab, Index ldab, const int* ipiv, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    gbtrs(exec, as_op(trans), kl, ku, matrix(exec, "ab", ab, pivoted_band_rows(kl, ku), n, ldab),
          pivots(exec, ipiv, n), matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(gbsv_nopiv)(gabbro_queue queue, Index n, Index kl, Index ku, Index nrhs, C* ab,
                                        Index ldab, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gbsv_nopiv(exec, kl, ku, matrix(exec, "ab", ab, band_rows(kl, ku), n, ldab),
               matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gbtrf_nopiv)(gabbro_queue queue, Index n, Index kl, Index ku, C* ab, Index ldab,
                                         int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gbtrf_nopiv(exec, kl, ku, matrix(exec, "ab", ab, band_rows(kl, ku), n, ldab), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gbtrs_nopiv)(gabbro_queue queue, char trans, Index n, Index kl, Index ku,
                                         Index nrhs, const C* ab, Index ldab, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    gbtrs_nopiv(exec, as_op(trans), kl, ku, matrix(exec, "ab", ab, band_rows(kl, ku), n, ldab),
                matrix(exec, "b", b, n, nrhs, ldb));
  });
}

gabbro_status GABBRO_C_NAME(pbsv)(gabbro_queue queue, char uplo, Index n, Index kd, Index nrhs, C* ab,
                                  Index ldab, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    pbsv(exec, as_uplo(uplo), matrix(exec, "ab", ab, band_rows(kd), n, ldab),
         matrix(exec, "b", b, n, nrhs, ldb), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(pbtrf)(gabbro_queue queue, char uplo, Index n, Index kd, C* ab, Index ldab,
                                   int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    pbtrf(exec, as_uplo(uplo), matrix(exec, "ab", ab, band_rows(kd), n, ldab), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(pbtrs)(gabbro_queue queue, char uplo, Index n, Index kd, Index nrhs, const C* ab,
                                   Index ldab, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    pbtrs(exec, as_uplo(uplo), matrix(exec, "ab", ab, band_rows(kd), n, ldab),
          matrix(exec, "b", b, n, nrhs, ldb));
  });
}

}  // extern "C"
}  // namespace gabbro::c
