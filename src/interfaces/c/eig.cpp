// The C interface's Hermitian eigensolvers and their stages.
#include <algorithm>
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

/// The arguments of a search for some eigenvalues.
struct Subset {
  char jobz, range;
  Index n;
  R vl, vu;
  Index il, iu;
  Index* m;
  R* w;
  C* z;
  Index ldz;

  /// Sets m to search(job, range, w, Z).
  template <class Exec, class Search>
  void find(const Exec& exec, const Search& search) const {
    const Job job = as_job(jobz);
    const Range wanted{option<Range::Kind>("range", range, "AIV"), il, iu, vl, vu};
    if (m == nullptr) throw Error("m is null");
    // The C++ routine refuses wrong indices.
    const bool has_indices = wanted.kind == Range::Kind::Indices;
    const Index count = !has_indices ? n : il >= 1 && il <= iu && iu <= n ? iu - il + 1 : 0;
    const auto vectors =
        job == Job::Vectors ? matrix(exec, "z", z, n, count, ldz) : matrix(exec, "z", z, 0, 0, 0);
    *m = search(job, wanted, vector(exec, "w", w, count), vectors);
  }
};

/// A B that is const holds its factor.
template <class Exec, class Given>
auto matrix_or_factor(const Exec& exec, Given* b, Index n, Index ldb) {
  if constexpr (std::is_const_v<Given>) {
    return factored(matrix(exec, "b", b, n, n, ldb));
  } else {
    return matrix(exec, "b", b, n, n, ldb);
  }
}

}  // namespace

extern "C" {

gabbro_status GABBRO_HERMITIAN(evd)(gabbro_queue queue, char jobz, char uplo, Index n, C* a, Index lda, R* w,
                                    int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    heevd(exec, as_job(jobz), as_uplo(uplo), matrix(exec, "a", a, n, n, lda), vector(exec, "w", w, n),
          value_at(exec, info));
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter): a Subset writes m, w and z
gabbro_status GABBRO_HERMITIAN(evdx)(gabbro_queue queue, char jobz, char range, char uplo, Index n,
                                     const C* a, Index lda, R vl, R vu, Index il, Index iu, Index* m, R* w,
                                     C* z, Index ldz, int* info) {
  const Subset subset{jobz, range, n, vl, vu, il, iu, m, w, z, ldz};
  return run(__func__, queue, [&](const auto& exec) {
    subset.find(exec, [&](Job job, const Range& wanted, const auto& values, const auto& vectors) {
      return heevdx(exec, job, wanted, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), values, vectors,
                    value_at(exec, info));
    });
  });
}

#define GABBRO_GENERALIZED(all, some, B)                                                                  \
  gabbro_status GABBRO_HERMITIAN(all)(gabbro_queue queue, int itype, char jobz, char uplo, Index n, C* a, \
                                      Index lda, B* b, Index ldb, R* w, int* info) {                      \
    return run(__func__, queue, [&](const auto& exec) {                                                   \
      hegvd(exec, itype, as_job(jobz), as_uplo(uplo), matrix(exec, "a", a, n, n, lda),                    \
            matrix_or_factor(exec, b, n, ldb), vector(exec, "w", w, n), value_at(exec, info));            \
    });                                                                                                   \
  }                                                                                                       \
  gabbro_status GABBRO_HERMITIAN(some)(gabbro_queue queue, int itype, char jobz, char range, char uplo,   \
                                       Index n, const C* a, Index lda, B* b, Index ldb, R vl, R vu,       \
                                       Index il, Index iu, Index* m, R* w, C* z, Index ldz, int* info) {  \
    const Subset subset{jobz, range, n, vl, vu, il, iu, m, w, z, ldz};                                    \
    return run(__func__, queue, [&](const auto& exec) {                                                   \
      subset.find(exec, [&](Job job, const Range& wanted, const auto& values, const auto& vectors) {      \
        return hegvdx(exec, itype, job, wanted, as_uplo(uplo), matrix(exec, "a", a, n, n, lda),           \
                      matrix_or_factor(exec, b, n, ldb), values, vectors, value_at(exec, info));          \
      });                                                                                                 \
    });                                                                                                   \
  }
GABBRO_GENERALIZED(gvd, gvdx, C)
GABBRO_GENERALIZED(gvd_factored, gvdx_factored, const C)
// NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter)

gabbro_status GABBRO_HERMITIAN(trd)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, R* d, R* e,
                                    C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    hetrd(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), vector(exec, "d", d, n),
          vector(exec, "e", e, off_diagonal(n)), vector(exec, "tau", tau, off_diagonal(n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(gtr)(gabbro_queue queue, char uplo, Index n, C* a, Index lda, const C* tau) {
  return run(__func__, queue, [&](const auto& exec) {
    ungtr(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), vector(exec, "tau", tau, off_diagonal(n)));
  });
}

gabbro_status GABBRO_ORTHOGONAL(mtr)(gabbro_queue queue, char side, char uplo, char trans, Index m, Index n,
                                     const C* a, Index lda, const C* tau, C* c, Index ldc) {
  return run(__func__, queue, [&](const auto& exec) {
    const Index order = as_side(side) == Side::Left ? m : n;
    unmtr(exec, as_side(side), as_uplo(uplo), as_op(trans), matrix(exec, "a", a, order, order, lda),
          vector(exec, "tau", tau, off_diagonal(order)), matrix(exec, "c", c, m, n, ldc));
  });
}

gabbro_status GABBRO_C_NAME(stedc)(gabbro_queue queue, char compz, Index n, R* d, const R* e, C* z, Index ldz,
                                   int* info) {
  enum class Vectors { None, OfT, Multiplied };
  return run(__func__, queue, [&](const auto& exec) {
    const auto wanted = option<Vectors>("compz", compz, "NIV");
    const auto diagonal = vector(exec, "d", d, n);
    const auto beside = vector(exec, "e", e, off_diagonal(n));
    if (wanted == Vectors::None) return sterf(exec, diagonal, beside, value_at(exec, info));
    const auto vectors = matrix(exec, "z", z, n, n, ldz);
    if (wanted == Vectors::OfT) return stedc(exec, diagonal, beside, vectors, value_at(exec, info));

    // C++ has no public form that multiplies.
    using detail::describe;
    detail::check_info("stedc", info);
    detail::check_overlap(
        "stedc",
        {{"d", describe(diagonal)}, {"e", describe(beside)}, {"Z", describe(vectors)}, {"info", info}});
    detail::stedc(detail::context_for("stedc", exec), describe(diagonal), describe(beside), describe(vectors),
                  true, info);
  });
}

#if !GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(sterf)(gabbro_queue queue, Index n, R* d, const R* e, int* info) {
  return run(__func__, queue, [&](const auto& exec) {
    sterf(exec, vector(exec, "d", d, n), vector(exec, "e", e, off_diagonal(n)), value_at(exec, info));
  });
}
#endif

}  // extern "C"
}  // namespace gabbro::c
