// The body of each batched routine. batched.cpp includes this once for each form of a batch.

extern "C" {

gabbro_status GABBRO_FORM(gemm)(gabbro_queue queue, char transa, char transb, Index m, Index n, Index k,
                                const C* alpha, Each<const C> a, Index lda,
                                GABBRO_IF_STRIDED(Index stride_a) Each<const C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) const C* beta, Each<C> c, Index ldc,
                                GABBRO_IF_STRIDED(Index stride_c) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Op op_a = as_op(transa), op_b = as_op(transb);
    batched::gemm(exec, op_a, op_b, number("alpha", alpha), batch("a", a, m, k, lda, stride_a, count, op_a),
                  batch("b", b, k, n, ldb, stride_b, count, op_b), number("beta", beta),
                  batch("c", c, m, n, ldc, stride_c, count));
  });
}

gabbro_status GABBRO_HERMITIAN_FORM(rk)(gabbro_queue queue, char uplo, char trans, Index n, Index k,
                                        const R* alpha, Each<const C> a, Index lda,
                                        GABBRO_IF_STRIDED(Index stride_a) const R* beta, Each<C> c, Index ldc,
                                        GABBRO_IF_STRIDED(Index stride_c) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::herk(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
                  batch("a", a, n, k, lda, stride_a, count, as_op(trans)), number("beta", beta),
                  batch("c", c, n, n, ldc, stride_c, count));
  });
}

gabbro_status GABBRO_FORM(trsm)(gabbro_queue queue, char side, char uplo, char trans, char diag, Index m,
                                Index n, const C* alpha, Each<const C> a, Index lda,
                                GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    batched::trsm(exec, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
                  batch("a", a, order, order, lda, stride_a, count),
                  batch("b", b, m, n, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(potrf)(gabbro_queue queue, char uplo, Index n, Each<C> a, Index lda,
                                 GABBRO_IF_STRIDED(Index stride_a) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::potrf(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(potrs)(gabbro_queue queue, char uplo, Index n, Index nrhs, Each<const C> a,
                                 Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                 GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::potrs(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(posv)(gabbro_queue queue, char uplo, Index n, Index nrhs, Each<C> a, Index lda,
                                GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::posv(exec, as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                  batch("b", b, n, nrhs, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(getrf)(gabbro_queue queue, Index m, Index n, Each<C> a, Index lda,
                                 GABBRO_IF_STRIDED(Index stride_a) Each<int> ipiv, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrf(exec, batch("a", a, m, n, lda, stride_a, count),
                   vectors(exec, "ipiv", ipiv, std::min(m, n), count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(getrs)(gabbro_queue queue, char trans, Index n, Index nrhs, Each<const C> a,
                                 Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<const int> ipiv, Each<C> b,
                                 Index ldb, GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrs(exec, as_op(trans), batch("a", a, n, n, lda, stride_a, count),
                   vectors(exec, "ipiv", ipiv, n, count), batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(gesv)(gabbro_queue queue, Index n, Index nrhs, Each<C> a, Index lda,
                                GABBRO_IF_STRIDED(Index stride_a) Each<int> ipiv, Each<C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gesv(exec, batch("a", a, n, n, lda, stride_a, count), vectors(exec, "ipiv", ipiv, n, count),
                  batch("b", b, n, nrhs, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(getri)(gabbro_queue queue, Index n, Each<C> a, Index lda,
                                 GABBRO_IF_STRIDED(Index stride_a) Each<const int> ipiv, int* infos,
                                 Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getri(exec, batch("a", a, n, n, lda, stride_a, count), vectors(exec, "ipiv", ipiv, n, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(getrf_nopiv)(gabbro_queue queue, Index m, Index n, Each<C> a, Index lda,
                                       GABBRO_IF_STRIDED(Index stride_a) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrf_nopiv(exec, batch("a", a, m, n, lda, stride_a, count),
                         integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(getrs_nopiv)(gabbro_queue queue, char trans, Index n, Index nrhs, Each<const C> a,
                                       Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                       GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::getrs_nopiv(exec, as_op(trans), batch("a", a, n, n, lda, stride_a, count),
                         batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(gesv_nopiv)(gabbro_queue queue, Index n, Index nrhs, Each<C> a, Index lda,
                                      GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                      GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gesv_nopiv(exec, batch("a", a, n, n, lda, stride_a, count),
                        batch("b", b, n, nrhs, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(geqrf)(gabbro_queue queue, Index m, Index n, Each<C> a, Index lda,
                                 GABBRO_IF_STRIDED(Index stride_a) Each<C> tau, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::geqrf(exec, batch("a", a, m, n, lda, stride_a, count),
                   vectors(exec, "tau", tau, std::min(m, n), count));
  });
}

gabbro_status GABBRO_FORM(gels)(gabbro_queue queue, char trans, Index m, Index n, Index nrhs, Each<C> a,
                                Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gels(exec, as_op(trans), batch("a", a, m, n, lda, stride_a, count),
                  batch("b", b, std::max(m, n), nrhs, ldb, stride_b, count),
                  integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_HERMITIAN_FORM(evd)(gabbro_queue queue, char jobz, char uplo, Index n, Each<C> a,
                                         Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<R> w, int* infos,
                                         Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::heevd(exec, as_job(jobz), as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   vectors(exec, "w", w, n, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_HERMITIAN_FORM(gvd)(gabbro_queue queue, int itype, char jobz, char uplo, Index n,
                                         Each<C> a, Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<C> b,
                                         Index ldb, GABBRO_IF_STRIDED(Index stride_b) Each<R> w, int* infos,
                                         Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::hegvd(exec, itype, as_job(jobz), as_uplo(uplo), batch("a", a, n, n, lda, stride_a, count),
                   batch("b", b, n, n, ldb, stride_b, count), vectors(exec, "w", w, n, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gesvd)(gabbro_queue queue, char jobu, char jobvt, Index m, Index n, Each<const C> a,
                                 Index lda, GABBRO_IF_STRIDED(Index stride_a) Each<R> s, Each<C> u, Index ldu,
                                 GABBRO_IF_STRIDED(Index stride_u) Each<C> vt, Index ldvt,
                                 GABBRO_IF_STRIDED(Index stride_vt) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = batch("a", a, m, n, lda, stride_a, count);
    const Index k = std::min(m, n);
    const Index left = vectors_for("jobu", jobu, "NSA", k, m),
                right = vectors_for("jobvt", jobvt, "NSA", k, n);
    batched::gesvd(exec, given, vectors(exec, "s", s, k, count),
                   batch("u", u, left == 0 ? 0 : m, left, ldu, stride_u, count),
                   batch("vt", vt, right, n, ldvt, stride_vt, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gelsd)(gabbro_queue queue, Index m, Index n, Index nrhs, Each<const C> a, Index lda,
                                 GABBRO_IF_STRIDED(Index stride_a) Each<C> b, Index ldb,
                                 GABBRO_IF_STRIDED(Index stride_b) Each<R> s, R rcond, int* ranks, int* infos,
                                 Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gelsd(exec, batch("a", a, m, n, lda, stride_a, count),
                   batch("b", b, std::max(m, n), nrhs, ldb, stride_b, count),
                   vectors(exec, "s", s, std::min(m, n), count), rcond, integers(exec, "ranks", ranks, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gtsv)(gabbro_queue queue, Index n, Index nrhs, Each<C> dl, Each<C> d, Each<C> du,
                                GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                GABBRO_IF_STRIDED(Index incb) Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gtsv(exec, diagonals("dl", dl, off_diagonal(n), inc, stride, count),
                  diagonals("d", d, n, inc, stride, count),
                  diagonals("du", du, off_diagonal(n), inc, stride, count),
                  spaced("b", b, n, nrhs, incb, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gtsv_nopiv)(gabbro_queue queue, Index n, Index nrhs, Each<const C> dl,
                                      Each<const C> d, Each<const C> du,
                                      GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                      GABBRO_IF_STRIDED(Index incb) Index ldb,
                                      GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gtsv_nopiv(
        exec, diagonals("dl", dl, off_diagonal(n), inc, stride, count),
        diagonals("d", d, n, inc, stride, count), diagonals("du", du, off_diagonal(n), inc, stride, count),
        spaced("b", b, n, nrhs, incb, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gtsv_periodic)(gabbro_queue queue, Index n, Index nrhs, Each<const C> dl,
                                         Each<const C> d, Each<const C> du,
                                         GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                         GABBRO_IF_STRIDED(Index incb) Index ldb,
                                         GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gtsv_periodic(
        exec, diagonals("dl", dl, n, inc, stride, count), diagonals("d", d, n, inc, stride, count),
        diagonals("du", du, n, inc, stride, count), spaced("b", b, n, nrhs, incb, ldb, stride_b, count),
        integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gttrf)(gabbro_queue queue, Index n, Each<C> dl, Each<C> d, Each<C> du, Each<C> du2,
                                 Each<int> ipiv, GABBRO_IF_STRIDED(Index inc, Index stride) int* infos,
                                 Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gttrf(exec, diagonals("dl", dl, off_diagonal(n), inc, stride, count),
                   diagonals("d", d, n, inc, stride, count),
                   diagonals("du", du, off_diagonal(n), inc, stride, count),
                   diagonals("du2", du2, off_diagonal(n, 2), inc, stride, count),
                   diagonals("ipiv", ipiv, n, inc, stride, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gttrs)(gabbro_queue queue, char trans, Index n, Index nrhs, Each<const C> dl,
                                 Each<const C> d, Each<const C> du, Each<const C> du2, Each<const int> ipiv,
                                 GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                 GABBRO_IF_STRIDED(Index incb) Index ldb,
                                 GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gttrs(
        exec, as_op(trans), diagonals("dl", dl, off_diagonal(n), inc, stride, count),
        diagonals("d", d, n, inc, stride, count), diagonals("du", du, off_diagonal(n), inc, stride, count),
        diagonals("du2", du2, off_diagonal(n, 2), inc, stride, count),
        diagonals("ipiv", ipiv, n, inc, stride, count), spaced("b", b, n, nrhs, incb, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(ptsv)(gabbro_queue queue, Index n, Index nrhs, Each<R> d, Each<C> e,
                                GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                GABBRO_IF_STRIDED(Index incb) Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::ptsv(exec, diagonals("d", d, n, inc, stride, count),
                  diagonals("e", e, off_diagonal(n), inc, stride, count),
                  spaced("b", b, n, nrhs, incb, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(pttrf)(gabbro_queue queue, Index n, Each<R> d, Each<C> e,
                                 GABBRO_IF_STRIDED(Index inc, Index stride) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::pttrf(exec, diagonals("d", d, n, inc, stride, count),
                   diagonals("e", e, off_diagonal(n), inc, stride, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(pttrs)(gabbro_queue queue, Index n, Index nrhs, Each<const R> d, Each<const C> e,
                                 GABBRO_IF_STRIDED(Index inc, Index stride) Each<C> b,
                                 GABBRO_IF_STRIDED(Index incb) Index ldb,
                                 GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::pttrs(exec, diagonals("d", d, n, inc, stride, count),
                   diagonals("e", e, off_diagonal(n), inc, stride, count),
                   spaced("b", b, n, nrhs, incb, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(gbsv)(gabbro_queue queue, Index n, Index kl, Index ku, Index nrhs, Each<C> ab,
                                Index ldab, GABBRO_IF_STRIDED(Index stride_ab) Each<int> ipiv, Each<C> b,
                                Index ldb, GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbsv(exec, kl, ku, batch("ab", ab, pivoted_band_rows(kl, ku), n, ldab, stride_ab, count),
                  vectors(exec, "ipiv", ipiv, n, count), batch("b", b, n, nrhs, ldb, stride_b, count),
                  integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gbtrf)(gabbro_queue queue, Index n, Index kl, Index ku, Each<C> ab, Index ldab,
                                 GABBRO_IF_STRIDED(Index stride_ab) Each<int> ipiv, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbtrf(exec, kl, ku, batch("ab", ab, pivoted_band_rows(kl, ku), n, ldab, stride_ab, count),
                   vectors(exec, "ipiv", ipiv, n, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gbtrs)(gabbro_queue queue, char trans, Index n, Index kl, Index ku, Index nrhs,
                                 Each<const C> ab, Index ldab,
                                 GABBRO_IF_STRIDED(Index stride_ab) Each<const int> ipiv, Each<C> b,
                                 Index ldb, GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbtrs(exec, as_op(trans), kl, ku,
                   batch("ab", ab, pivoted_band_rows(kl, ku), n, ldab, stride_ab, count),
                   vectors(exec, "ipiv", ipiv, n, count), batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(gbsv_nopiv)(gabbro_queue queue, Index n, Index kl, Index ku, Index nrhs, Each<C> ab,
                                      Index ldab, GABBRO_IF_STRIDED(Index stride_ab) Each<C> b, Index ldb,
                                      GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbsv_nopiv(exec, kl, ku, batch("ab", ab, band_rows(kl, ku), n, ldab, stride_ab, count),
                        batch("b", b, n, nrhs, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gbtrf_nopiv)(gabbro_queue queue, Index n, Index kl, Index ku, Each<C> ab,
                                       Index ldab, GABBRO_IF_STRIDED(Index stride_ab) int* infos,
                                       Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbtrf_nopiv(exec, kl, ku, batch("ab", ab, band_rows(kl, ku), n, ldab, stride_ab, count),
                         integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(gbtrs_nopiv)(gabbro_queue queue, char trans, Index n, Index kl, Index ku,
                                       Index nrhs, Each<const C> ab, Index ldab,
                                       GABBRO_IF_STRIDED(Index stride_ab) Each<C> b, Index ldb,
                                       GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::gbtrs_nopiv(exec, as_op(trans), kl, ku,
                         batch("ab", ab, band_rows(kl, ku), n, ldab, stride_ab, count),
                         batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

gabbro_status GABBRO_FORM(pbsv)(gabbro_queue queue, char uplo, Index n, Index kd, Index nrhs, Each<C> ab,
                                Index ldab, GABBRO_IF_STRIDED(Index stride_ab) Each<C> b, Index ldb,
                                GABBRO_IF_STRIDED(Index stride_b) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::pbsv(exec, as_uplo(uplo), batch("ab", ab, band_rows(kd), n, ldab, stride_ab, count),
                  batch("b", b, n, nrhs, ldb, stride_b, count), integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(pbtrf)(gabbro_queue queue, char uplo, Index n, Index kd, Each<C> ab, Index ldab,
                                 GABBRO_IF_STRIDED(Index stride_ab) int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::pbtrf(exec, as_uplo(uplo), batch("ab", ab, band_rows(kd), n, ldab, stride_ab, count),
                   integers(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_FORM(pbtrs)(gabbro_queue queue, char uplo, Index n, Index kd, Index nrhs,
                                 Each<const C> ab, Index ldab, GABBRO_IF_STRIDED(Index stride_ab) Each<C> b,
                                 Index ldb, GABBRO_IF_STRIDED(Index stride_b) Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    batched::pbtrs(exec, as_uplo(uplo), batch("ab", ab, band_rows(kd), n, ldab, stride_ab, count),
                   batch("b", b, n, nrhs, ldb, stride_b, count));
  });
}

}  // extern "C"

#undef GABBRO_FORM
#undef GABBRO_HERMITIAN_FORM
#undef GABBRO_IF_STRIDED
