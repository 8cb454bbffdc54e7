// The C interface's norms, copies and conversions.
#include <cerrno>
#include <interfaces/c/arguments.hpp>
#include <sstream>
#include <system_error>

namespace gabbro::c {
namespace {

Uplo as_part(char uplo) { return std::min(option<Uplo>("uplo", uplo, "LUGAF"), Uplo::General); }

template <class Given>
auto on_host(const char* name, Given* a, Index m, Index n, Index ld) {
  return matrix(Kokkos::DefaultHostExecutionSpace(), name, a, m, n, ld);
}

}  // namespace

extern "C" {

gabbro_status GABBRO_C_NAME(lange)(gabbro_queue queue, char norm, Index m, Index n, const C* a, Index lda,
                                   R* result) {
  return run(__func__, queue, [&](const auto& exec) {
    lange(exec, as_norm(norm), matrix(exec, "a", a, m, n, lda), value_at(exec, result));
  });
}

gabbro_status GABBRO_C_NAME(lantr)(gabbro_queue queue, char norm, char uplo, char diag, Index m, Index n,
                                   const C* a, Index lda, R* result) {
  return run(__func__, queue, [&](const auto& exec) {
    lantr(exec, as_norm(norm), as_uplo(uplo), as_diag(diag), matrix(exec, "a", a, m, n, lda),
          value_at(exec, result));
  });
}

gabbro_status GABBRO_C_NAME(lansy)(gabbro_queue queue, char norm, char uplo, Index n, const C* a, Index lda,
                                   R* result) {
  return run(__func__, queue, [&](const auto& exec) {
    lansy(exec, as_norm(norm), as_uplo(uplo), matrix(exec, "a", a, n, n, lda), value_at(exec, result));
  });
}

#if GABBRO_IS_COMPLEX
gabbro_status GABBRO_C_NAME(lanhe)(gabbro_queue queue, char norm, char uplo, Index n, const C* a, Index lda,
                                   R* result) {
  return run(__func__, queue, [&](const auto& exec) {
    lanhe(exec, as_norm(norm), as_uplo(uplo), matrix(exec, "a", a, n, n, lda), value_at(exec, result));
  });
}
#endif

gabbro_status GABBRO_C_NAME(lacpy)(gabbro_queue queue, char uplo, Index m, Index n, const C* a, Index lda,
                                   C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    lacpy(exec, as_part(uplo), matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, m, n, ldb));
  });
}

gabbro_status GABBRO_C_NAME(laset)(gabbro_queue queue, char uplo, Index m, Index n, const C* alpha,
                                   const C* beta, C* a, Index lda) {
  return run(__func__, queue, [&](const auto& exec) {
    laset(exec, as_part(uplo), number("alpha", alpha), number("beta", beta), matrix(exec, "a", a, m, n, lda));
  });
}

gabbro_status GABBRO_C_NAME(geadd)(gabbro_queue queue, Index m, Index n, const C* alpha, const C* a,
                                   Index lda, const C* beta, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    geadd(exec, number("alpha", alpha), matrix(exec, "a", a, m, n, lda), number("beta", beta),
          matrix(exec, "b", b, m, n, ldb));
  });
}

gabbro_status GABBRO_C_NAME(transpose)(gabbro_queue queue, char trans, Index m, Index n, const C* a,
                                       Index lda, C* b, Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    transpose(exec, matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, m, n, ldb, as_op(trans)),
              as_op(trans));
  });
}

gabbro_status GABBRO_C_NAME(symmetrize)(gabbro_queue queue, char uplo, char trans, Index n, C* a, Index lda) {
  return run(__func__, queue, [&](const auto& exec) {
    symmetrize(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), as_op(trans));
  });
}

gabbro_status GABBRO_C_NAME(setmatrix)(gabbro_queue queue, Index m, Index n, const C* a, Index lda, C* b,
                                       Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    gabbro::copy(exec, on_host("a", a, m, n, lda), matrix(exec, "b", b, m, n, ldb));
    exec.fence();
  });
}

gabbro_status GABBRO_C_NAME(getmatrix)(gabbro_queue queue, Index m, Index n, const C* a, Index lda, C* b,
                                       Index ldb) {
  return run(__func__, queue, [&](const auto& exec) {
    gabbro::copy(exec, matrix(exec, "a", a, m, n, lda), on_host("b", b, m, n, ldb));
    exec.fence();
  });
}

gabbro_status GABBRO_C_NAME(print)(gabbro_queue queue, FILE* file, char notation, Index m, Index n,
                                   const C* a, Index lda) {
  return run(__func__, queue, [&](const auto& exec) {
    if (file == nullptr) throw Error("file is null");
    std::ostringstream text;
    print(exec, text, matrix(exec, "a", a, m, n, lda), option<Notation>("notation", notation, "MN"));
    if (std::fputs(text.str().c_str(), file) == EOF) throw std::system_error(errno, std::generic_category());
  });
}

// Such a name has both letters, so each pair of precisions spells out its own.
#define GABBRO_CONVERSIONS(double_letter, single_letter)                                                     \
  gabbro_status gabbro_##double_letter##lag2##single_letter(                                                 \
      gabbro_queue queue, Index m, Index n, const C* a, Index lda, scalars::single_letter* b, Index ldb,     \
      int* info) {                                                                                           \
    return run(__func__, queue, [&](const auto& exec) {                                                      \
      lag2s(exec, matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, m, n, ldb), value_at(exec, info));   \
    });                                                                                                      \
  }                                                                                                          \
  gabbro_status gabbro_##double_letter##lat2##single_letter(                                                 \
      gabbro_queue queue, char uplo, Index n, const C* a, Index lda, scalars::single_letter* b, Index ldb,   \
      int* info) {                                                                                           \
    return run(__func__, queue, [&](const auto& exec) {                                                      \
      lat2s(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, n, ldb),           \
            value_at(exec, info));                                                                           \
    });                                                                                                      \
  }                                                                                                          \
  gabbro_status gabbro_##single_letter##lag2##double_letter(                                                 \
      gabbro_queue queue, Index m, Index n, const scalars::single_letter* a, Index lda, C* b, Index ldb) {   \
    return run(__func__, queue, [&](const auto& exec) {                                                      \
      lag2d(exec, matrix(exec, "a", a, m, n, lda), matrix(exec, "b", b, m, n, ldb));                         \
    });                                                                                                      \
  }                                                                                                          \
  gabbro_status gabbro_##single_letter##lat2##double_letter(                                                 \
      gabbro_queue queue, char uplo, Index n, const scalars::single_letter* a, Index lda, C* b, Index ldb) { \
    return run(__func__, queue, [&](const auto& exec) {                                                      \
      lat2d(exec, as_uplo(uplo), matrix(exec, "a", a, n, n, lda), matrix(exec, "b", b, n, n, ldb));          \
    });                                                                                                      \
  }
#if GABBRO_IS_DOUBLE && GABBRO_IS_COMPLEX
GABBRO_CONVERSIONS(z, c)
#elif GABBRO_IS_DOUBLE
GABBRO_CONVERSIONS(d, s)
#endif

}  // extern "C"
}  // namespace gabbro::c
