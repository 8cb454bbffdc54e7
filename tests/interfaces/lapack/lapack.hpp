// LAPACK as a program in C++ declares it, and a system to solve with it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

using Int = const int&;
using Text = const char*;
extern "C" {
void dgesv_(Int n, Int nrhs, double* a, Int lda, int* ipiv, double* b, Int ldb, int& info);
void dgetrf_(Int m, Int n, double* a, Int lda, int* ipiv, int& info);
void dpotrf_(Text uplo, Int n, double* a, Int lda, int& info);
void dpotri_(Text uplo, Int n, double* a, Int lda, int& info);
void dtrtri_(Text uplo, Text diag, Int n, double* a, Int lda, int& info);
void dgetri_(Int n, double* a, Int lda, const int* ipiv, double* work, Int lwork, int& info);
void dgecon_(Text norm, Int n, const double* a, Int lda, const double& anorm, double& rcond, double* work,
             int* iwork, int& info);
void dsysv_(Text uplo, Int n, Int nrhs, double* a, Int lda, int* ipiv, double* b, Int ldb, double* work,
            Int lwork, int& info);
void dsgesv_(Int n, Int nrhs, double* a, Int lda, int* ipiv, const double* b, Int ldb, double* x, Int ldx,
             double* work, float* swork, int& iter, int& info);
void dsygst_(Int itype, Text uplo, Int n, double* a, Int lda, const double* b, Int ldb, int& info);
void dtrsm_(Text side, Text uplo, Text op, Text diag, Int m, Int n, const double& alpha, const double* a,
            Int lda, double* b, Int ldb);
void dgels_(Text op, Int m, Int n, Int nrhs, double* a, Int lda, double* b, Int ldb, double* work, Int lwork,
            int& info);
void dgebrd_(Int m, Int n, double* a, Int lda, double* d, double* e, double* tauq, double* taup, double* work,
             Int lwork, int& info);
void dsyevd_(Text jobz, Text uplo, Int n, double* a, Int lda, double* w, double* work, Int lwork, int* iwork,
             Int liwork, int& info);
void dsyevr_(Text jobz, Text range, Text uplo, Int n, double* a, Int lda, const double& vl, const double& vu,
             Int il, Int iu, const double& abstol, int& m, double* w, double* z, Int ldz, int* isuppz,
             double* work, Int lwork, int* iwork, Int liwork, int& info);
void dsygvx_(Int itype, Text jobz, Text range, Text uplo, Int n, double* a, Int lda, double* b, Int ldb,
             const double& vl, const double& vu, Int il, Int iu, const double& abstol, int& m, double* w,
             double* z, Int ldz, double* work, Int lwork, int* iwork, int* ifail, int& info);
void dsytrd_(Text uplo, Int n, double* a, Int lda, double* d, double* e, double* tau, double* work, Int lwork,
             int& info);
void dorgtr_(Text uplo, Int n, double* a, Int lda, const double* tau, double* work, Int lwork, int& info);
void dormtr_(Text side, Text uplo, Text op, Int m, Int n, const double* a, Int lda, const double* tau,
             double* c, Int ldc, double* work, Int lwork, int& info);
void dgesvd_(Text jobu, Text jobvt, Int m, Int n, double* a, Int lda, double* s, double* u, Int ldu,
             double* vt, Int ldvt, double* work, Int lwork, int& info);
void dgesdd_(Text jobz, Int m, Int n, double* a, Int lda, double* s, double* u, Int ldu, double* vt, Int ldvt,
             double* work, Int lwork, int* iwork, int& info);
void dgelsd_(Int m, Int n, Int nrhs, double* a, Int lda, double* b, Int ldb, double* s, const double& rcond,
             int& rank, double* work, Int lwork, int* iwork, int& info);
void dgelss_(Int m, Int n, Int nrhs, double* a, Int lda, double* b, Int ldb, double* s, const double& rcond,
             int& rank, double* work, Int lwork, int& info);
void dgelsy_(Int m, Int n, Int nrhs, double* a, Int lda, double* b, Int ldb, int* jpvt, const double& rcond,
             int& rank, double* work, Int lwork, int& info);
void dgeqp3_(Int m, Int n, double* a, Int lda, int* jpvt, double* tau, double* work, Int lwork, int& info);
void dpstrf_(Text uplo, Int n, double* a, Int lda, int* piv, int& rank, const double& tol, double* work,
             int& info);
void dgtsv_(Int n, Int nrhs, double* dl, double* d, double* du, double* b, Int ldb, int& info);
void dgbsv_(Int n, Int kl, Int ku, Int nrhs, double* ab, Int ldab, int* ipiv, double* b, Int ldb, int& info);
void dgbtrf_(Int m, Int n, Int kl, Int ku, double* ab, Int ldab, int* ipiv, int& info);
void dpbsv_(Text uplo, Int n, Int kd, Int nrhs, double* ab, Int ldab, double* b, Int ldb, int& info);
void zpbsv_(Text uplo, Int n, Int kd, Int nrhs, void* ab, Int ldab, void* b, Int ldb, int& info);
void sgeqrf_(Int m, Int n, float* a, Int lda, float* tau, float* work, Int lwork, int& info);
void zposv_(Text uplo, Int n, Int nrhs, void* a, Int lda, void* b, Int ldb, int& info);
}

/// Its solution is all ones.
struct System {
  std::vector<double> a, b;
  std::vector<int> ipiv;

  explicit System(int n) : a(static_cast<std::size_t>(n) * n), b(n), ipiv(n) {
    for (int e = 0; e < n * n; ++e) b[e % n] += a[e] = (e % n == (e / n + 1) % n ? n : 0) + std::sin(e);
  }
};

inline bool are_ones(const std::vector<double>& x) {
  return std::all_of(x.begin(), x.end(), [](double each) { return std::abs(each - 1) < 1e-12; });
}

inline bool solves(int n) {
  System system(n);
  int info = -1;
  dgesv_(n, 1, system.a.data(), n, system.ipiv.data(), system.b.data(), n, info);
  return info == 0 && are_ones(system.b);
}
