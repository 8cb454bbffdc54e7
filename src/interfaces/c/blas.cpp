// The C interface's BLAS.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

template <class Exec, class Given>
auto spaced_vector(const Exec& exec, const char* name, Given* x, Index length, Index inc) {
  if (inc < 1)
    throw Error(name + (" has an increment of " + std::to_string(inc)) + ", which must be positive");
  return Kokkos::subview(matrix(exec, name, x, 1, length, inc), 0, Kokkos::ALL);
}

}  // namespace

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

gabbro_status GABBRO_C_NAME(trmm)(gabbro_queue queue, char side, char uplo, char trans, char diag, Index m,
                                  Index n, const C* alpha, const C* a, Index lda, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    trmm(exec, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
         matrix(exec, "a", a, order, order, lda), matrix(exec, "b", b, m, n, ldb));
  });
}

gabbro_status GABBRO_C_NAME(symm)(gabbro_queue queue, char side, char uplo, Index m, Index n, const C* alpha,
                                  const C* a, Index lda, const C* b, Index ldb, const C* beta, C* c,
                                  Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    symm(exec, as_side(side), as_uplo(uplo), number("alpha", alpha), matrix(exec, "a", a, order, order, lda),
         matrix(exec, "b", b, m, n, ldb), number("beta", beta), matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(syrk)(gabbro_queue queue, char uplo, char trans, Index n, Index k, const C* alpha,
                                  const C* a, Index lda, const C* beta, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    syrk(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
         matrix(exec, "a", a, n, k, lda, as_op(trans)), number("beta", beta),
         matrix(exec, "c", c, n, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(syr2k)(gabbro_queue queue, char uplo, char trans, Index n, Index k,
                                   const C* alpha, const C* a, Index lda, const C* b, Index ldb,
                                   const C* beta, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    syr2k(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
          matrix(exec, "a", a, n, k, lda, as_op(trans)), matrix(exec, "b", b, n, k, ldb, as_op(trans)),
          number("beta", beta), matrix(exec, "c", c, n, n, ldc));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(hemm)(gabbro_queue queue, char side, char uplo, Index m, Index n, const C* alpha,
                                  const C* a, Index lda, const C* b, Index ldb, const C* beta, C* c,
                                  Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    hemm(exec, as_side(side), as_uplo(uplo), number("alpha", alpha), matrix(exec, "a", a, order, order, lda),
         matrix(exec, "b", b, m, n, ldb), number("beta", beta), matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(herk)(gabbro_queue queue, char uplo, char trans, Index n, Index k, const R* alpha,
                                  const C* a, Index lda, const R* beta, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    herk(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
         matrix(exec, "a", a, n, k, lda, as_op(trans)), number("beta", beta),
         matrix(exec, "c", c, n, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(her2k)(gabbro_queue queue, char uplo, char trans, Index n, Index k,
                                   const C* alpha, const C* a, Index lda, const C* b, Index ldb,
                                   const R* beta, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    her2k(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
          matrix(exec, "a", a, n, k, lda, as_op(trans)), matrix(exec, "b", b, n, k, ldb, as_op(trans)),
          number("beta", beta), matrix(exec, "c", c, n, n, ldc));
  });
}
#endif

gabbro_status GABBRO_C_NAME(gemv)(gabbro_queue queue, char trans, Index m, Index n, const C* alpha,
                                  const C* a, Index lda, const C* u, Index incu, const C* beta, C* v,
                                  Index incv) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    const bool is_plain = as_op(trans) == Op::NoTrans;
    gemv(exec, as_op(trans), number("alpha", alpha), given,
         spaced_vector(exec, "u", u, is_plain ? n : m, incu), number("beta", beta),
         spaced_vector(exec, "v", v, is_plain ? m : n, incv));
  });
}

gabbro_status GABBRO_C_NAME(trsv)(gabbro_queue queue, char uplo, char trans, char diag, Index n, const C* a,
                                  Index lda, C* v, Index incv) {
  return run(__func__, queue, [&](const auto& exec) {
    trsv(exec, as_uplo(uplo), as_op(trans), as_diag(diag), matrix(exec, "a", a, n, n, lda),
         spaced_vector(exec, "v", v, n, incv));
  });
}

}  // extern "C"
}  // namespace gabbro::c
