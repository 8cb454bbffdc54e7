// The C interface's orthogonal factorizations, least squares and reductions.
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

Vect as_vect(char vect) { return option<Vect>("vect", vect, "QP"); }

}  // namespace

extern "C" {

gabbro_status GABBRO_C_NAME(geqrf)(gabbro_queue queue, Index m, Index n, C* a, Index lda, C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    geqrf(exec, given, vector(exec, "tau", tau, std::min(m, n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(gqr)(gabbro_queue queue, Index m, Index n, Index k, C* a, Index lda,
                                     const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    ungqr(exec, matrix(exec, "a", a, m, n, lda), vector(exec, "tau", tau, k));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mqr)(gabbro_queue queue, char side, char trans, Index m, Index n, Index k,
                                     const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    unmqr(exec, as_side(side), as_op(trans), matrix(exec, "a", a, order, k, lda), vector(exec, "tau", tau, k),
          matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(gelqf)(gabbro_queue queue, Index m, Index n, C* a, Index lda, C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    gelqf(exec, given, vector(exec, "tau", tau, std::min(m, n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(glq)(gabbro_queue queue, Index m, Index n, Index k, C* a, Index lda,
                                     const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    unglq(exec, matrix(exec, "a", a, m, n, lda), vector(exec, "tau", tau, k));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mlq)(gabbro_queue queue, char side, char trans, Index m, Index n, Index k,
                                     const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    unmlq(exec, as_side(side), as_op(trans), matrix(exec, "a", a, k, order, lda), vector(exec, "tau", tau, k),
          matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(geqlf)(gabbro_queue queue, Index m, Index n, C* a, Index lda, C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    geqlf(exec, given, vector(exec, "tau", tau, std::min(m, n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(gql)(gabbro_queue queue, Index m, Index n, Index k, C* a, Index lda,
                                     const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    ungql(exec, matrix(exec, "a", a, m, n, lda), vector(exec, "tau", tau, k));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mql)(gabbro_queue queue, char side, char trans, Index m, Index n, Index k,
                                     const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    unmql(exec, as_side(side), as_op(trans), matrix(exec, "a", a, order, k, lda), vector(exec, "tau", tau, k),
          matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(gels)(gabbro_queue queue, char trans, Index m, Index n, Index nrhs, C* a,
                                  Index lda, C* b, Index ldb, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    gels(exec, as_op(trans), matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, std::max(m, n), nrhs, ldb),
         value_at(exec, info));
  });
}

gabbro_status GABBRO_C_NAME(gehrd)(gabbro_queue queue, Index n, Index ilo, Index ihi, C* a, Index lda,
                                   C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    gehrd(exec, ilo, ihi, matrix(exec, "a", a, n, n, lda), vector(exec, "tau", tau, off_diagonal(n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(ghr)(gabbro_queue queue, Index n, Index ilo, Index ihi, C* a, Index lda,
                                     const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    unghr(exec, ilo, ihi, matrix(exec, "a", a, n, n, lda), vector(exec, "tau", tau, off_diagonal(n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mhr)(gabbro_queue queue, char side, char trans, Index m, Index n, Index ilo,
                                     Index ihi, const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    unmhr(exec, as_side(side), as_op(trans), ilo, ihi, matrix(exec, "a", a, order, order, lda),
          vector(exec, "tau", tau, off_diagonal(order)), matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(gebrd)(gabbro_queue queue, Index m, Index n, C* a, Index lda, R* d, R* e, C* tauq,
                                   C* taup) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    const Index k = std::min(m, n);
    gebrd(exec, given, vector(exec, "d", d, k), vector(exec, "e", e, off_diagonal(k)),
          vector(exec, "tauq", tauq, k), vector(exec, "taup", taup, k));
  });
}

gabbro_status GABBRO_ORTHOGONAL(gbr)(gabbro_queue queue, char vect, Index m, Index n, Index k, C* a,
                                     Index lda, const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto given = matrix(exec, "a", a, m, n, lda);
    ungbr(exec, as_vect(vect), k, given,
          vector(exec, "tau", tau, std::min(as_vect(vect) == Vect::Q ? m : n, k)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mbr)(gabbro_queue queue, char vect, char side, char trans, Index m, Index n,
                                     Index k, const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    const auto reduced =
        matrix(exec, "a", a, order, k, lda, as_vect(vect) == Vect::Q ? Op::NoTrans : Op::Trans);
    unmbr(exec, as_vect(vect), as_side(side), as_op(trans), reduced,
          vector(exec, "tau", tau, std::min(order, k)), matrix(exec, "c", c, m, n, ldc));
  });
}

}  // extern "C"
}  // namespace gabbro::c
