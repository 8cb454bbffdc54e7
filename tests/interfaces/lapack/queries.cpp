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
