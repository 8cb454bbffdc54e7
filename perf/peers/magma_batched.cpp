// MAGMA's batched routines as gabbro-tester's peers. No part of the library.
#include <peers/batched.hpp>
#include <peers/magma.hpp>

namespace gabbro::tester::vendor {
namespace {

void check_magma(magma_int_t status) {
  if (status != 0) throw Refusal("MAGMA failed with status " + std::to_string(status));
}

/// The arrays that MAGMA takes where sizes vary. It uses one more element of each for their largest.
struct Extents {
  Buffer<int> orders, ld;

  template <class T>
  Extents(const int* given, const ColumnMajor<T>& a) : orders("orders", a.count + 1), ld("ld", a.count + 1) {
    if (given != nullptr)
      Kokkos::deep_copy(Buffer<int>(orders.data(), a.count), Buffer<const int>(given, a.count));
    Kokkos::deep_copy(ld, a.ld);
  }
};

Pointers<int> pivot_rows(int* pivots, Index steps, Index count) {
  return {Buffer<int>(pivots, steps * count), steps, pivots != nullptr ? count : 0};
}

}  // namespace

template <class T>
Checked MagmaBatched<T>::gesvj(Job job, ColumnMajor<T> a, Real<T>* s) {
  if (is_empty(a)) return {};
  const Index k = std::min(a.rows, a.cols);
  const magma_vec_t wanted = job == Job::Vectors ? MagmaSomeVec : MagmaNoVec;
  const Pointers<Real<T>> values(Buffer<Real<T>>(s, k * a.count), k, a.count);
  const Pointers<T> u(a.rows * k, a.count), v(a.cols * k, a.count);
  const Buffer<int> infos("infos", a.count);
  const auto call = [=](void* work, std::int64_t bytes) {
    check_magma(pick<T>(magma_sgesvj_expert_batched, magma_dgesvj_expert_batched, magma_cgesvj_expert_batched,
                        magma_zgesvj_expert_batched)(
        wanted, wanted, a.rows, a.cols, native(a.pointers), a.ld, values.get(), native(u.get()), a.rows,
        native(v.get()), a.cols, infos.data(), work, &bytes, count_of(a.count), queue()));
    return bytes;
  };
  const std::int64_t bytes = call(nullptr, -1);
  return {[=, work = uncleared<char>(bytes)] { call(work.data(), bytes); }, first_failure(infos)};
}

template <class T>
Checked MagmaBatched<T>::gbsv(int kl, int ku, ColumnMajor<T> ab, ColumnMajor<T> b) {
  if (is_empty(b)) return {};
  const Pointers<int> pivots(b.rows, b.count);
  const Buffer<int> infos("infos", b.count);
  const auto call = [=](void* work, magma_int_t bytes) {
    check_magma(pick<T>(magma_sgbsv_batched_work, magma_dgbsv_batched_work, magma_cgbsv_batched_work,
                        magma_zgbsv_batched_work)(b.rows, kl, ku, b.cols, native(ab.pointers), ab.ld,
                                                  pivots.get(), native(b.pointers), b.ld, infos.data(), work,
                                                  &bytes, count_of(b.count), queue()));
    return bytes;
  };
  const magma_int_t bytes = call(nullptr, -1);
  return {[=, work = uncleared<char>(bytes)] { call(work.data(), bytes); }, first_failure(infos)};
}

template <class T>
Checked MagmaDenseBatched<T>::gemm(Op op_a, Op op_b, T alpha, Matrix a, Matrix b, Matrix c,
                                   const int* orders) {
  if (is_empty(c) || is_empty(a) || (orders != nullptr && (a.rows != a.cols || b.rows != b.cols))) return {};
  return {[=, on = queue(), zero = T(0), each = Extents(orders, c)] {
    int *const n = each.orders.data(), *const ld = each.ld.data();
    orders != nullptr
        ? pick<T>(magmablas_sgemm_vbatched, magmablas_dgemm_vbatched, magmablas_cgemm_vbatched,
                  magmablas_zgemm_vbatched)(for_magma(op_a), for_magma(op_b), n, n, n, *native(&alpha),
                                            native(a.pointers), ld, native(b.pointers), ld, *native(&zero),
                                            native(c.pointers), ld, count_of(c.count), on)
        : pick<T>(magmablas_sgemm_batched, magmablas_dgemm_batched, magmablas_cgemm_batched,
                  magmablas_zgemm_batched)(for_magma(op_a), for_magma(op_b), c.rows, c.cols, a.cols_of(op_a),
                                           *native(&alpha), native(a.pointers), a.ld, native(b.pointers),
                                           b.ld, *native(&zero), native(c.pointers), c.ld, count_of(c.count),
                                           on);
  }};
}

template <class T>
Checked MagmaDenseBatched<T>::trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix a, Matrix b,
                                   const int* orders) {
  if (is_empty(b)) return {};
  return {[=, on = queue(), each = Extents(orders, b)] {
    const auto solve = [&](auto routine, auto m, auto n, auto lda, auto ldb) {
      routine(side == Side::Left ? MagmaLeft : MagmaRight, for_magma(uplo), for_magma(op),
              diag == Diag::Unit ? MagmaUnit : MagmaNonUnit, m, n, *native(&alpha), native(a.pointers), lda,
              native(b.pointers), ldb, count_of(b.count), on);
    };
    int *const n = each.orders.data(), *const ld = each.ld.data();
    orders != nullptr ? solve(pick<T>(magmablas_strsm_vbatched, magmablas_dtrsm_vbatched,
                                      magmablas_ctrsm_vbatched, magmablas_ztrsm_vbatched),
                              n, n, ld, ld)
                      : solve(pick<T>(magmablas_strsm_batched, magmablas_dtrsm_batched,
                                      magmablas_ctrsm_batched, magmablas_ztrsm_batched),
                              b.rows, b.cols, a.ld, b.ld);
  }};
}

template <class T>
Checked MagmaDenseBatched<T>::potrf(Uplo uplo, Matrix a, const int* orders) {
  if (is_empty(a) || uplo == Uplo::Upper) return {};
  return with_infos(a.count, [=, on = queue(), each = Extents(orders, a)](int* infos) {
    const auto factor = [&](auto routine, auto n, auto ld) {
      check_magma(routine(MagmaLower, n, native(a.pointers), ld, infos, count_of(a.count), on));
    };
    orders != nullptr ? factor(pick<T>(magma_spotrf_vbatched, magma_dpotrf_vbatched, magma_cpotrf_vbatched,
                                       magma_zpotrf_vbatched),
                               each.orders.data(), each.ld.data())
                      : factor(pick<T>(magma_spotrf_batched, magma_dpotrf_batched, magma_cpotrf_batched,
                                       magma_zpotrf_batched),
                               a.rows, a.ld);
  });
}

template <class T>
Checked MagmaDenseBatched<T>::getrf(Matrix a, int* pivots, const int* orders) {
  if (is_empty(a) || (orders != nullptr && a.rows != a.cols)) return {};
  const auto rows = pivot_rows(pivots, std::min(a.rows, a.cols), a.count);
  return with_infos(a.count, [=, on = queue(), each = Extents(orders, a)](int* infos) {
    const auto factor = [&](auto pivoted, auto unpivoted, auto m, auto n, auto ld) {
      check_magma(pivots != nullptr
                      ? pivoted(m, n, native(a.pointers), ld, rows.get(), infos, count_of(a.count), on)
                      : unpivoted(m, n, native(a.pointers), ld, infos, count_of(a.count), on));
    };
    orders != nullptr ? factor(pick<T>(magma_sgetrf_vbatched, magma_dgetrf_vbatched, magma_cgetrf_vbatched,
                                       magma_zgetrf_vbatched),
                               pick<T>(magma_sgetrf_nopiv_vbatched, magma_dgetrf_nopiv_vbatched,
                                       magma_cgetrf_nopiv_vbatched, magma_zgetrf_nopiv_vbatched),
                               each.orders.data(), each.orders.data(), each.ld.data())
                      : factor(pick<T>(magma_sgetrf_batched, magma_dgetrf_batched, magma_cgetrf_batched,
                                       magma_zgetrf_batched),
                               pick<T>(magma_sgetrf_nopiv_batched, magma_dgetrf_nopiv_batched,
                                       magma_cgetrf_nopiv_batched, magma_zgetrf_nopiv_batched),
                               a.rows, a.cols, a.ld);
  });
}

template <class T>
Checked MagmaDenseBatched<T>::gesv(Matrix a, int* pivots, Matrix b, const int* orders) {
  if (is_empty(b) || orders != nullptr) return {};
  return with_infos(a.count, [=, on = queue(), rows = pivot_rows(pivots, a.rows, a.count)](int* infos) {
    check_magma(pivots != nullptr
                    ? pick<T>(magma_sgesv_batched, magma_dgesv_batched, magma_cgesv_batched,
                              magma_zgesv_batched)(a.rows, b.cols, native(a.pointers), a.ld, rows.get(),
                                                   native(b.pointers), b.ld, infos, count_of(a.count), on)
                    : pick<T>(magma_sgesv_nopiv_batched, magma_dgesv_nopiv_batched, magma_cgesv_nopiv_batched,
                              magma_zgesv_nopiv_batched)(a.rows, b.cols, native(a.pointers), a.ld,
                                                         native(b.pointers), b.ld, infos, count_of(a.count),
                                                         on));
  });
}

#define INSTANTIATE(T)             \
  template struct MagmaBatched<T>; \
  template struct MagmaDenseBatched<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester::vendor
