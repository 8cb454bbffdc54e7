// The answers to workspace queries, beside those of the reference LAPACK.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <gabbro/config.hpp>
#include <string>

#include "lapack.hpp"

namespace {

/// Every array of a query. It has no elements to touch.
constexpr void* none = nullptr;

const void* by_reference(const int& x) { return &x; }
const void* by_reference(const void* x) { return x; }

/// The arguments are those before `work`.
template <class... Arguments>
void expect_enough(const std::string& symbol, const Arguments&... arguments) {
  static void* const reference = dlopen(REFERENCE_LAPACK, RTLD_LAZY);
  ASSERT_NE(reference, nullptr);
  const auto answer_of = [&](void* library) {
    using Length = std::size_t;
    using Symbol = void(decltype(by_reference(arguments))..., double*, Int, int&, Length, Length, Length);
    double work = 0;
    int info = -1;
    reinterpret_cast<Symbol*>(dlsym(library, symbol.c_str()))(by_reference(arguments)..., &work, -1, info, 1,
                                                              1, 1);
    EXPECT_EQ(info, 0) << symbol;
    return work;
  };
  EXPECT_GE(answer_of(RTLD_DEFAULT), answer_of(reference)) << symbol;
}

TEST(Queries, AskForAtLeastWhatTheReferenceDoes) {
  for (const int m : {0, 1, 70, 1000}) {
    for (const int n : {0, 1, 3, 500}) {
      SCOPED_TRACE(std::to_string(m) + " x " + std::to_string(n));
      const int ld = 1000, k = std::min(m, n), first = 1;
      expect_enough("dgetri_", m, none, ld, none);
      expect_enough("dsytrf_", "U", m, none, ld, none);
      expect_enough("dsysv_", "L", m, n, none, ld, none, none, ld);
      expect_enough("dgels_", "N", m, n, 600, none, ld, none, ld);
      expect_enough("dgels_", "T", m, n, 1, none, ld, none, ld);
      expect_enough("dgehrd_", m, first, m, none, ld, none);
      expect_enough("dorghr_", m, first, m, none, ld, none);
      expect_enough("dormhr_", "L", "N", m, n, first, m, none, ld, none, none, ld);
      expect_enough("dsytrd_", "L", m, none, ld, none, none, none);
      expect_enough("dorgtr_", "U", m, none, ld, none);
      expect_enough("dormtr_", "R", "L", "T", m, n, none, ld, none, none, ld);
      expect_enough("dsyev_", "V", "L", m, none, ld, none);
      expect_enough("dsygv_", first, "V", "L", m, none, ld, none, ld, none);
      expect_enough("dgebrd_", m, n, none, ld, none, none, none, none);
      expect_enough("dorgbr_", "Q", m, k, n, none, ld, none);
      expect_enough("dorgbr_", "P", k, n, m, none, ld, none);
      for (const std::string kind : {"qr", "lq", "ql"}) {
        expect_enough("dge" + kind + "f_", m, n, none, ld, none);
        expect_enough("dorg" + kind + "_", kind == "lq" ? k : m, kind == "lq" ? n : k, k, none, ld, none);
      }
      for (const char* side : {"L", "R"}) {
        for (const char* symbol : {"dormqr_", "dormlq_", "dormql_"})
          expect_enough(symbol, side, "T", m, n, k, none, ld, none, none, ld);
        expect_enough("dormbr_", "P", side, "N", m, n, k, none, ld, none, none, ld);
      }
    }
  }
}

/// For a routine whose last arrays are `work`, of W, an `rwork` if it is complex, and `iwork`.
template <class W, class... Arguments>
void expect_all_enough(const char* symbol, const Arguments&... arguments) {
  static void* const reference = dlopen(REFERENCE_LAPACK, RTLD_LAZY);
  ASSERT_NE(reference, nullptr);
  const auto answers_of = [&](void* library) {
    W work[2] = {}, rwork = 0;
    int iwork = 0, info = -1;
    const int query = -1;
    const std::size_t one = 1;
    const auto call = [&](auto... all) {
      reinterpret_cast<void (*)(decltype(all)...)>(dlsym(library, symbol))(all...);
    };
    if (*symbol == 'd') {
      call(by_reference(arguments)..., work, &query, &iwork, &query, &info, one, one, one);
    } else {
      call(by_reference(arguments)..., work, &query, &rwork, &query, &iwork, &query, &info, one, one, one);
    }
    EXPECT_EQ(info, 0) << symbol;
    return std::vector<double>{work[0], rwork, static_cast<double>(iwork)};
  };
  const auto ours = answers_of(RTLD_DEFAULT), theirs = answers_of(reference);
  for (int k = 0; k < 3; ++k) EXPECT_GE(ours[k], theirs[k]) << symbol << ", array " << k;
}

TEST(Queries, OfEigensolversAskForEnoughOfEachArray) {
  for (const int n : {0, 1, 2, 25, 26, 64, 1000}) {
    SCOPED_TRACE(n);
    const int ld = 1000, itype = 1;
    const auto check = [&](auto real, const std::string& letter, const std::string& kind) {
      using W = decltype(real);
      for (const char* jobz : {"N", "V"}) {
        expect_all_enough<W>((letter + kind + "evd_").c_str(), jobz, "L", n, none, ld, none);
        expect_all_enough<W>((letter + kind + "gvd_").c_str(), itype, jobz, "L", n, none, ld, none, ld, none);
        expect_all_enough<W>((letter + kind + "evr_").c_str(), jobz, "A", "L", n, none, ld, none, none, none,
                             none, none, none, none, none, ld, none);
      }
      for (const char* compz : {"N", "I", "V"})
        expect_all_enough<W>((letter + "stedc_").c_str(), compz, n, none, none, none, ld);
    };
    check(0.0, "d", "sy");
    if (GABBRO_HAS_COMPLEX_FLOAT != 0) check(0.0F, "c", "he");
    if (GABBRO_HAS_COMPLEX_DOUBLE != 0) check(0.0, "z", "he");
  }
}

/// For a routine whose `lwork` is followed by an `rwork` if it is complex, and then perhaps by an `iwork`.
template <class W, class... Arguments>
void expect_enough_unsized(const std::string& symbol, bool has_iwork, const Arguments&... arguments) {
  static void* const reference = dlopen(REFERENCE_LAPACK, RTLD_LAZY);
  ASSERT_NE(reference, nullptr);
  const auto answers_of = [&](void* library) {
    W work[2] = {}, rwork = 0;
    int iwork = 0, info = -1;
    const int query = -1;
    const std::size_t one = 1;
    const auto call = [&](auto... all) {
      reinterpret_cast<void (*)(decltype(all)...)>(dlsym(library, symbol.c_str()))(all...);
    };
    const auto ask = [&](auto... last) {
      call(by_reference(arguments)..., work, &query, last..., &info, one, one);
    };
    if (symbol[0] == 'd') {
      has_iwork ? ask(&iwork) : ask();
    } else {
      has_iwork ? ask(&rwork, &iwork) : ask(&rwork);
    }
    EXPECT_EQ(info, 0) << symbol;
    return std::vector<double>{work[0], rwork, static_cast<double>(iwork)};
  };
  const auto ours = answers_of(RTLD_DEFAULT), theirs = answers_of(reference);
  for (int k = 0; k < 3; ++k) EXPECT_GE(ours[k], theirs[k]) << symbol << ", array " << k;
}

TEST(Queries, OfTheSvdAndLeastSquaresAskForEnoughOfEachArray) {
  const auto check = [](auto real, const std::string& letter, int m, int n) {
    SCOPED_TRACE(std::to_string(m) + " x " + std::to_string(n));
    using W = decltype(real);
    const int ld = 3000;
    for (const char* job : {"N", "O", "S", "A"}) {
      expect_enough_unsized<W>(letter + "gesdd_", true, job, m, n, none, ld, none, none, ld, none, ld);
      for (const char* jobvt : {"N", *job == 'O' ? "N" : "O", "S", "A"})
        expect_enough_unsized<W>(letter + "gesvd_", false, job, jobvt, m, n, none, ld, none, none, ld, none,
                                 ld);
    }
    for (const int nrhs : {1, 2000}) {
      for (const std::string name : {"gelsd_", "gelss_", "gelsy_"})
        expect_enough_unsized<W>(letter + name, name == "gelsd_", m, n, nrhs, none, ld, none, ld, none, none,
                                 none);
    }
    expect_enough_unsized<W>(letter + "geqp3_", false, m, n, none, ld, none, none);
  };
  const auto sizes = {0, 1, 13, 14, 51, 52, 104, 400, 620, 700, 3000};
  for (const int m : sizes) {
    for (const int n : sizes) {
      check(0.0, "d", m, n);
      if (GABBRO_HAS_COMPLEX_FLOAT != 0) check(0.0F, "c", m, n);
      if (GABBRO_HAS_COMPLEX_DOUBLE != 0) check(0.0, "z", m, n);
    }
  }
}

#if GABBRO_HAS_FLOAT
TEST(Queries, AreRoundedUpAndFitAnInteger) {
  const auto answer_for = [](int n) {
    float work = 0;
    int info = -1;
    sgeqrf_(1, n, nullptr, 1, nullptr, &work, -1, info);
    return static_cast<double>(work);
  };
  EXPECT_GE(answer_for((1 << 24) + 1), 32.0 * ((1 << 24) + 1));
  EXPECT_EQ(answer_for(1 << 30), 0x1p31 - 128);
}
#endif

}  // namespace
