// The C interface's SVD, pivoted factorizations and least squares of any rank.
#include <algorithm>
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

/// A matrix of no vectors needs no leading dimension.
template <class Exec>
auto left_vectors(const Exec& exec, C* u, Index m, Index count, Index ldu) {
  return matrix(exec, "u", u, count == 0 ? 0 : m, count, ldu);
}

template <class Exec>
auto permutation(const Exec& exec, const char* name, int* order, Index n) {
  return Array<int>(name, order, n, 1, n).vector(exec);
}

}  // namespace

extern "C" {

gabbro_status GABBRO_C_NAME(gesvd)(gabbro_queue queue, char jobu, char jobvt, Index m, Index n, const C* a,
                                   Index lda, R* s, C* u, Index ldu, C* vt, Index ldvt, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    const Index k = std::min(m, n);
    gesvd(exec, given, vector(exec, "s", s, k),
          left_vectors(exec, u, m, vectors_for("jobu", jobu, "NSA", k, m), ldu),
          matrix(exec, "vt", vt, vectors_for("jobvt", jobvt, "NSA", k, n), n, ldvt), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(bdsdc)(gabbro_queue queue, char uplo, char compq, Index n, R* d, const R* e, C* u,
                                   Index ldu, C* vt, Index ldvt, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto diagonal = vector(exec, "d", d, n);
    const Index order = option<Job>("compq", compq, "NI") == Job::Vectors ? n : 0;
    bdsdc(exec, as_uplo(uplo), diagonal, vector(exec, "e", e, off_diagonal(n)),
          matrix(exec, "u", u, order, order, ldu), matrix(exec, "vt", vt, order, order, ldvt),
          value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gesvd_randomized)(gabbro_queue queue, char jobu, char jobvt, Index m, Index n,
                                              Index k, const C* a, Index lda, R* s, C* u, Index ldu, C* vt,
                                              Index ldvt, int power_steps, int oversampling,
                                              std::uint64_t seed, R* error, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    const auto values = vector(exec, "s", s, k);
    gesvd_randomized(
        exec, given, values, left_vectors(exec, u, m, vectors_for("jobu", jobu, "NS", k, m), ldu),
        matrix(exec, "vt", vt, vectors_for("jobvt", jobvt, "NS", k, n), n, ldvt),
        Randomized{power_steps, oversampling, seed}, value_at(exec, error), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(geqp3)(gabbro_queue queue, Index m, Index n, C* a, Index lda, int* jpvt, C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    geqp3(exec, given, permutation(exec, "jpvt", jpvt, n), vector(exec, "tau", tau, std::min(m, n)));
  });
}

gabbro_status GABBRO_C_NAME(geqp3_truncated)(gabbro_queue queue, Index m, Index n, C* a, Index lda, int* jpvt,
                                             C* tau, int* rank, R tolerance, Index max_rank) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    geqp3(exec, given, permutation(exec, "jpvt", jpvt, n), vector(exec, "tau", tau, std::min(m, n)),
          Truncation{tolerance, max_rank}, value_at(exec, rank));
  });
}

gabbro_status GABBRO_C_NAME(pstrf)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, int* piv,
                                   int* rank, R tolerance, Index max_rank, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, n, n, lda);
    pstrf(exec, as_uplo(uplo), given, permutation(exec, "piv", piv, n), Truncation{tolerance, max_rank},
          value_at(exec, rank), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gelsd)(gabbro_queue queue, Index m, Index n, Index nrhs, const C* a, Index lda,
                                   C* b, Index ldb, R* s, R rcond, int* rank, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    gelsd(exec, given, matrix(exec, "b", b, std::max(m, n), nrhs, ldb), vector(exec, "s", s, std::min(m, n)),
          rcond, value_at(exec, rank), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gelsy)(gabbro_queue queue, Index m, Index n, Index nrhs, const C* a, Index lda,
                                   C* b, Index ldb, int* jpvt, R rcond, int* rank, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    gelsy(exec, given, matrix(exec, "b", b, std::max(m, n), nrhs, ldb), permutation(exec, "jpvt", jpvt, n),
          rcond, value_at(exec, rank), value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(trcon)(gabbro_queue queue, char norm, char uplo, char diag, Index n, const C* a,
                                   Index lda, R* rcond) {
  return run(__func__, queue, [&](const auto& exec) {
    const Norm kind = option<int>("norm", norm, "I1O") == 0 ? Norm::Inf : Norm::One;
    trcon(exec, kind, as_uplo(uplo), as_diag(diag), matrix(exec, "a", a, n, n, lda), value_at(exec, rcond));
  });
}

}  // extern "C"
}  // namespace gabbro::c
