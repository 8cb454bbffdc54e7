// The C interface's batches of sizes that vary.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

/// One extent of each matrix, and their bound.
struct Sizes {
  const char* name;
  const int* each;
  Index bound;
};

template <class Exec>
class Varying {
 public:
  Varying(const Exec& exec, Index count) : exec_(exec), count_(count) {}

  /// With `op`, the matrices for which op(A) is m x n.
  template <class Given>
  auto matrices(const char* name, Given* const* a, Sizes m, Sizes n, const int* ld,
                Op op = Op::NoTrans) const {
    if (op != Op::NoTrans) std::swap(m, n);
    const Array<Given* const> array(name, a, m.bound, n.bound, m.bound, 0, count_);
    return batched::variable(array.data, integers(m.name, m.each), integers(n.name, n.each),
                             integers(("ld" + std::string(name)).c_str(), ld), m.bound, n.bound);
  }

  template <class Int>
  auto pivots(Int* const* ipiv, Index bound) const {
    return batched::pointers(Array<Int* const>("ipiv", ipiv, bound, 1, bound, 0, count_).data, bound, 1,
                             bound, count_);
  }

 private:
  auto integers(const char* name, const int* each) const { return vector(exec_, name, each, count_); }

  const Exec& exec_;
  Index count_;
};

}  // namespace

extern "C" {

gabbro_status GABBRO_C_NAME(gemm_vbatched)(gabbro_queue queue, char transa, char transb, const int* m,
                                           const int* n, const int* k, const C* alpha, const C* const* a,
                                           const int* lda, const C* const* b, const int* ldb, const C* beta,
                                           C* const* c, const int* ldc, Index max_m, Index max_n, Index max_k,
                                           int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    const Op op_a = as_op(transa), op_b = as_op(transb);
    batched::gemm(exec, op_a, op_b, number("alpha", alpha),
                  each.matrices("a", a, {"m", m, max_m}, {"k", k, max_k}, lda, op_a),
                  each.matrices("b", b, {"k", k, max_k}, {"n", n, max_n}, ldb, op_b), number("beta", beta),
                  each.matrices("c", c, {"m", m, max_m}, {"n", n, max_n}, ldc),
                  vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_HERMITIAN(rk_vbatched)(gabbro_queue queue, char uplo, char trans, const int* n,
                                            const int* k, const R* alpha, const C* const* a, const int* lda,
                                            const R* beta, C* const* c, const int* ldc, Index max_n,
                                            Index max_k, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    batched::herk(exec, as_uplo(uplo), as_op(trans), number("alpha", alpha),
                  each.matrices("a", a, {"n", n, max_n}, {"k", k, max_k}, lda, as_op(trans)),
                  number("beta", beta), each.matrices("c", c, {"n", n, max_n}, {"n", n, max_n}, ldc),
                  vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_C_NAME(trsm_vbatched)(gabbro_queue queue, char side, char uplo, char trans, char diag,
                                           const int* m, const int* n, const C* alpha, const C* const* a,
                                           const int* lda, C* const* b, const int* ldb, Index max_m,
                                           Index max_n, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    const Sizes rows{"m", m, max_m}, cols{"n", n, max_n}, order = as_side(side) == Side::Left ? rows : cols;
    batched::trsm(exec, as_side(side), as_uplo(uplo), as_op(trans), as_diag(diag), number("alpha", alpha),
                  each.matrices("a", a, order, order, lda), each.matrices("b", b, rows, cols, ldb),
                  vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_C_NAME(potrf_vbatched)(gabbro_queue queue, char uplo, const int* n, C* const* a,
                                            const int* lda, Index max_n, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    batched::potrf(exec, as_uplo(uplo), each.matrices("a", a, {"n", n, max_n}, {"n", n, max_n}, lda),
                   vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_C_NAME(potrs_vbatched)(gabbro_queue queue, char uplo, const int* n, const int* nrhs,
                                            const C* const* a, const int* lda, C* const* b, const int* ldb,
                                            Index max_n, Index max_nrhs, int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    batched::potrs(exec, as_uplo(uplo), each.matrices("a", a, {"n", n, max_n}, {"n", n, max_n}, lda),
                   each.matrices("b", b, {"n", n, max_n}, {"nrhs", nrhs, max_nrhs}, ldb),
                   vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrf_vbatched)(gabbro_queue queue, const int* m, const int* n, C* const* a,
                                            const int* lda, int* const* ipiv, Index max_m, Index max_n,
                                            int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    const auto as = each.matrices("a", a, {"m", m, max_m}, {"n", n, max_n}, lda);
    batched::getrf(exec, as, each.pivots(ipiv, std::min(max_m, max_n)), vector(exec, "infos", infos, count));
  });
}

gabbro_status GABBRO_C_NAME(getrs_vbatched)(gabbro_queue queue, char trans, const int* n, const int* nrhs,
                                            const C* const* a, const int* lda, const int* const* ipiv,
                                            C* const* b, const int* ldb, Index max_n, Index max_nrhs,
                                            int* infos, Index count) {
  return run(__func__, queue, [&](const auto& exec) {
    const Varying each(exec, count);
    const auto as = each.matrices("a", a, {"n", n, max_n}, {"n", n, max_n}, lda);
    batched::getrs(exec, as_op(trans), as, each.pivots(ipiv, max_n),
                   each.matrices("b", b, {"n", n, max_n}, {"nrhs", nrhs, max_nrhs}, ldb),
                   vector(exec, "infos", infos, count));
  });
}

}  // extern "C"
}  // namespace gabbro::c
