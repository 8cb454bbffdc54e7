// The C interface's solvers in mixed precision.
#include <interfaces/c/arguments.hpp>

#if GABBRO_IS_COMPLEX
#define GABBRO_MIXED(name) gabbro_zc##name
#else
#define GABBRO_MIXED(name) gabbro_ds##name
#endif

namespace gabbro::c {
namespace {

mixed::Products as_products(char products) { return option<mixed::Products>("products", products, "ST3F"); }

gabbro_refinement in_c(const mixed::Outcome& outcome) {
  return {outcome.info, outcome.iterations, static_cast<int>(outcome.fallback)};
}

}  // namespace

extern "C" {

gabbro_status GABBRO_MIXED(gesv)(gabbro_queue queue, Index n, Index nrhs, C* a, Index lda, int* ipiv,
                                 const C* b, Index ldb, C* x, Index ldx, char products,
                                 gabbro_refinement* outcome) {
  return run(__func__, queue, [&](const auto& exec) {
    auto& place = place_for("outcome", outcome);
    place = in_c(mixed::gesv(exec, matrix(exec, "a", a, n, n, lda), pivots(exec, ipiv, n),
                             matrix(exec, "b", b, n, nrhs, ldb), matrix(exec, "x", x, n, nrhs, ldx),
                             as_products(products)));
  });
}

gabbro_status GABBRO_MIXED(posv)(gabbro_queue queue, char uplo, Index n, Index nrhs, C* a, Index lda,
                                 const C* b, Index ldb, C* x, Index ldx, char products,
                                 gabbro_refinement* outcome) {
  return run(__func__, queue, [&](const auto& exec) {
    auto& place = place_for("outcome", outcome);
    place = in_c(mixed::posv(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda),
                             matrix(exec, "b", b, n, nrhs, ldb), matrix(exec, "x", x, n, nrhs, ldx),
                             as_products(products)));
  });
}

gabbro_status GABBRO_MIXED(gels)(gabbro_queue queue, char trans, Index m, Index n, Index nrhs, C* a,
                                 Index lda, const C* b, Index ldb, C* x, Index ldx, char products,
                                 gabbro_refinement* outcome) {
  return run(__func__, queue, [&](const auto& exec) {
    auto& place = place_for("outcome", outcome);
    const bool is_plain = as_op(trans) == Op::NoTrans;
    place = in_c(mixed::gels(exec, as_op(trans), matrix(exec, "a", a, m, n, lda),
                             matrix(exec, "b", b, is_plain ? m : n, nrhs, ldb),
                             matrix(exec, "x", x, is_plain ? n : m, nrhs, ldx), as_products(products)));
  });
}

}  // extern "C"
}  // namespace gabbro::c
