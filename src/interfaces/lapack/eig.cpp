// The Hermitian eigensolvers. Every driver is Gabbro's heevdx, whichever method its name stands for.
#include <gabbro/detail/entries/eig.hpp>

#include "symbol.hpp"

// Only the complex routines have an rwork.
#if GABBRO_IS_COMPLEX
#define GABBRO_RWORK(position, min) \
  Work<R> { rwork, lrwork, position, min, min }
#else
#define GABBRO_RWORK(position, min) std::nullopt
#endif

namespace gabbro::drop_in {
namespace {

/// The position of liwork, which a complex routine has behind rwork and lrwork.
constexpr int of_liwork(int of_lwork) { return of_lwork + (detail::is_complex<T> ? 4 : 2); }

// NOLINTBEGIN(readability-non-const-parameter): the aggregates write through their pointers
/// The reference does best with a block of sytrd and three more vectors.
Work<T> driver_work(T* work, int lwork, int position, Index n, Index min) {
  return {work, lwork, position, min, std::max(min, blocks_of(32 + 3, n))};
}

Work<int> integer_work(int* iwork, int liwork, int of_lwork, Index min) {
  return {iwork, liwork, of_liwork(of_lwork), min, min};
}

/// That of syevd and sygvd. The position is lwork's.
Works<T> evd_work(char jobz, Index n, int position, T* work, int lwork,
                  GABBRO_IF_COMPLEX(R* rwork, int lrwork) int* iwork, int liwork) {
  const auto size = [&](Index for_vectors, Index for_values) {
    return n <= 1 ? 1 : is(jobz, "V") ? for_vectors : for_values;
  };
  const Index min = by_scalar(size(1 + 6 * n + 2 * n * n, 2 * n + 1), size(2 * n + n * n, n + 1));
  return {driver_work(work, lwork, position, n, min),
          GABBRO_RWORK(position + 2, size(1 + 5 * n + 2 * n * n, n)),
          integer_work(iwork, liwork, position, size(3 + 5 * n, 1))};
}

/// What a generalized problem adds to the arguments.
struct Pair {
  int itype;
  T* b;
  int ldb;
};

/// What a search for some eigenvalues adds. Only the bounds that `range` names are read.
struct Subset {
  char range;
  const R &vl, &vu;
  Int il, iu;
  int& m;
  T* z;
  int ldz;
  int *isuppz, *ifail;  ///< A routine has one of them.

  /// Nothing lies beside a bound that is NaN.
  Range wanted() const {
    if (is(range, "V")) return vl < vu ? Range::values(vl, vu) : Range::indices(1, 0);
    return is(range, "I") ? Range::indices(il, iu) : Range::all();
  }

  void report(bool has_vectors, int n, int found, int info) const {
    m = info == 0 ? found : 0;
    if (!has_vectors) return;
    if (ifail != nullptr) std::fill_n(ifail, m, 0);
    if (ifail != nullptr && info == 1) *ifail = 1;
    // LAPACK sets isuppz only if all vectors were asked for, and SciPy allocates none otherwise.
    if (isuppz == nullptr || is(range, "V") || m < n) return;
    for (Index j = 0; j < m; ++j) isuppz[2 * j] = 1, isuppz[2 * j + 1] = n;
  }
};

/// Without a subset, the vectors overwrite A.
void drive(const Call<T>& call, char jobz, char uplo, int n, T* a, int lda, const std::optional<Pair>& pair,
           const std::optional<Subset>& subset, R* w, const Works<T>& work, int& info) {
  const bool has_vectors = is(jobz, "V");
  const bool by_value = subset && is(subset->range, "V"), by_index = subset && is(subset->range, "I");
  const int of_jobz = pair ? 2 : 1, of_uplo = of_jobz + (subset ? 2 : 1), of_vl = of_uplo + (pair ? 6 : 4);
  int found = 0;
  const auto compute = [&](auto& on) {
    int* const failed = on.column(&info, 1).data;
    const Range range = subset ? subset->wanted() : Range::all();
    const int most = by_index ? subset->iu - subset->il + 1 : n;
    const auto vectors_found = [&] { return info == 0 ? found : 0; };

    Matrix<T> z{};
    detail::Eigenproblem<T> problem{as_uplo(uplo), {}};
    if (has_vectors && !subset) {
      z = on.triangle_to_square(a, n, lda, problem.uplo, vectors_found);
      problem.a = z.as_input();
    } else {
      problem.a = on.in(a, n, n, lda, problem.uplo);
      if (has_vectors) z = on.out(subset->z, n, by_value ? 1 : most, most, subset->ldz, vectors_found);
    }
    if (pair) {
      problem.itype = pair->itype, problem.to_factor = on.in_out(pair->b, n, n, pair->ldb, problem.uplo);
      problem.factor = problem.to_factor.as_input();
    }
    const auto values = on.column(w, most, [&] { return found; });
    found = static_cast<int>(detail::heevdx(on.context(), has_vectors ? Job::Vectors : Job::Values, range,
                                            problem, values, z, failed));
  };
  const bool is_done =
      call.run(info,
               {{1, !pair || (pair->itype >= 1 && pair->itype <= 3)},
                {of_jobz, is(jobz, "NV")},
                {of_jobz + 1, !subset || is(subset->range, "AVI")},
                {of_uplo, is(uplo, "UL")},
                {of_uplo + 1, n >= 0},
                {of_uplo + 3, spans(lda, n)},
                {of_uplo + 5, !pair || spans(pair->ldb, n)},
                {of_vl + 1, !by_value || n == 0 || !std::islessequal(subset->vu, subset->vl)},
                {of_vl + 2, !by_index || (subset->il >= 1 && subset->il <= std::max(n, 1))},
                {of_vl + 3, !by_index || (subset->iu >= std::min(n, subset->il) && subset->iu <= n)},
                {of_vl + 8, !subset || spans(subset->ldz, has_vectors ? n : 1)}},
               work, n == 0, compute);
  if (is_done && subset) subset->report(has_vectors, n, found, info);
}

Works<T> stedc_work(char compz, Index n, T* work, int lwork,
                    GABBRO_IF_COMPLEX(R* rwork, int lrwork) int* iwork, int liwork) {
  constexpr Index leaf = 25;  // Up to this order the reference uses the QR algorithm.
  Index levels = 0;
  while (Index{1} << levels < n) ++levels;
  const auto size = [&](Index for_leaf, Index if_multiplied, Index otherwise) {
    return n <= 1 || is(compz, "N") ? 1 : n <= leaf ? for_leaf : is(compz, "V") ? if_multiplied : otherwise;
  };
  const Index square = std::min<Index>(n * n, INT_MAX);
  const Index reals =
      size(2 * (n - 1), 1 + 3 * n + 2 * n * levels + 4 * square, 1 + 4 * n + by_scalar(1, 2) * square);
  const Index min = by_scalar(reals, size(1, square, 1));
  return {{work, lwork, 8, min, min},
          GABBRO_RWORK(10, reals),
          integer_work(iwork, liwork, 8, size(1, 6 + 6 * n + 5 * n * levels, 3 + 5 * n))};
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace

GABBRO_HERMITIAN(ev)
(Char jobz, Char uplo, Int n, T* a, Int lda, R* w, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, n), jobz, uplo, n, a, lda, w, work, lwork, GABBRO_IF_COMPLEX(rwork) info);
  drive(call, jobz, uplo, n, a, lda, {}, {}, w, {driver_work(work, lwork, 8, n, by_scalar(3, 2) * n - 1)},
        info);
}

GABBRO_HERMITIAN(evd)
(Char jobz, Char uplo, Int n, T* a, Int lda, R* w, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork, Int lrwork) int* iwork, Int liwork, int& info) {
  GABBRO_CALL(unless_query({lwork, GABBRO_IF_COMPLEX(lrwork) liwork}, n), jobz, uplo, n, a, lda, w, work,
              lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork, info);
  drive(call, jobz, uplo, n, a, lda, {}, {}, w,
        evd_work(jobz, n, 8, work, lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork), info);
}

GABBRO_HERMITIAN(evr)
(Char jobz, Char range, Char uplo, Int n, T* a, Int lda, const R& vl, const R& vu, Int il, Int iu,
 const R* abstol, int& m, R* w, T* z, Int ldz, int* isuppz, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork, Int lrwork) int* iwork, Int liwork, int& info) {
  GABBRO_CALL(unless_query({lwork, GABBRO_IF_COMPLEX(lrwork) liwork}, n), jobz, range, uplo, n, a, lda, vl,
              vu, il, iu, abstol, m, w, z, ldz, isuppz, work, lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork,
              liwork, info);
  drive(call, jobz, uplo, n, a, lda, {}, Subset{range, vl, vu, il, iu, m, z, ldz, isuppz, nullptr}, w,
        {driver_work(work, lwork, 18, n, by_scalar(26, 2) * n), GABBRO_RWORK(20, Index{24} * n),
         integer_work(iwork, liwork, 18, Index{10} * n)},
        info);
}

GABBRO_HERMITIAN(evx)
(Char jobz, Char range, Char uplo, Int n, T* a, Int lda, const R& vl, const R& vu, Int il, Int iu,
 const R* abstol, int& m, R* w, T* z, Int ldz, T* work, Int lwork, GABBRO_IF_COMPLEX(R* rwork) int* iwork,
 int* ifail, int& info) {
  GABBRO_CALL(unless_query(lwork, n), jobz, range, uplo, n, a, lda, vl, vu, il, iu, abstol, m, w, z, ldz,
              work, lwork, GABBRO_IF_COMPLEX(rwork) iwork, ifail, info);
  drive(call, jobz, uplo, n, a, lda, {}, Subset{range, vl, vu, il, iu, m, z, ldz, nullptr, ifail}, w,
        {driver_work(work, lwork, 17, n, n <= 1 ? 1 : by_scalar(8, 2) * n)}, info);
}

GABBRO_HERMITIAN(gv)
(Int itype, Char jobz, Char uplo, Int n, T* a, Int lda, T* b, Int ldb, R* w, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, n), itype, jobz, uplo, n, a, lda, b, ldb, w, work, lwork,
              GABBRO_IF_COMPLEX(rwork) info);
  drive(call, jobz, uplo, n, a, lda, Pair{itype, b, ldb}, {}, w,
        {driver_work(work, lwork, 11, n, by_scalar(3, 2) * n - 1)}, info);
}

GABBRO_HERMITIAN(gvd)
(Int itype, Char jobz, Char uplo, Int n, T* a, Int lda, T* b, Int ldb, R* w, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork, Int lrwork) int* iwork, Int liwork, int& info) {
  GABBRO_CALL(unless_query({lwork, GABBRO_IF_COMPLEX(lrwork) liwork}, n), itype, jobz, uplo, n, a, lda, b,
              ldb, w, work, lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork, info);
  drive(call, jobz, uplo, n, a, lda, Pair{itype, b, ldb}, {}, w,
        evd_work(jobz, n, 11, work, lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork), info);
}

GABBRO_HERMITIAN(gvx)
(Int itype, Char jobz, Char range, Char uplo, Int n, T* a, Int lda, T* b, Int ldb, const R& vl, const R& vu,
 Int il, Int iu, const R* abstol, int& m, R* w, T* z, Int ldz, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int* iwork, int* ifail, int& info) {
  GABBRO_CALL(unless_query(lwork, n), itype, jobz, range, uplo, n, a, lda, b, ldb, vl, vu, il, iu, abstol, m,
              w, z, ldz, work, lwork, GABBRO_IF_COMPLEX(rwork) iwork, ifail, info);
  drive(call, jobz, uplo, n, a, lda, Pair{itype, b, ldb},
        Subset{range, vl, vu, il, iu, m, z, ldz, nullptr, ifail}, w,
        {driver_work(work, lwork, 20, n, by_scalar(8, 2) * n)}, info);
}

GABBRO_SYMBOL(stedc)
(Char compz, Int n, R* d, const R* e, T* z, Int ldz, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork, Int lrwork) int* iwork, Int liwork, int& info) {
  GABBRO_CALL(unless_query({lwork, GABBRO_IF_COMPLEX(lrwork) liwork}, n), compz, n, d, e, z, ldz, work, lwork,
              GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork, info);
  call.run(info, {{1, is(compz, "NIV")}, {2, n >= 0}, {6, spans(ldz, is(compz, "N") ? 1 : n)}},
           stedc_work(compz, n, work, lwork, GABBRO_IF_COMPLEX(rwork, lrwork) iwork, liwork), n == 0,
           [&](auto& on) {
             int* const failed = on.column(&info, 1).data;
             const auto diagonal = on.column_in_out(d, n);
             const auto beside = on.column(e, n - 1);
             if (is(compz, "N")) return detail::sterf(on.context(), diagonal, beside, failed);
             const bool multiplies = is(compz, "V");
             const auto vectors = multiplies ? on.in_out(z, n, n, ldz)
                                             : on.out(z, n, n, n, ldz, [&] { return info == 0 ? n : 0; });
             detail::stedc(on.context(), diagonal, beside, vectors, multiplies, failed);
           });
}

}  // namespace gabbro::drop_in

#undef GABBRO_RWORK
