// hypre's BoomerAMG as gabbro-tester's peer, on one process of the host. No part of the library.
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <numeric>
#include <sparse/vendor.hpp>

namespace gabbro::tester::vendor {
namespace {

void start_hypre() {
  [[maybe_unused]] static const bool is_started = [] {
    int has_mpi = 0;
    MPI_Initialized(&has_mpi);
    if (has_mpi == 0) MPI_Init(nullptr, nullptr), Kokkos::push_finalize_hook([] { MPI_Finalize(); });
    return HYPRE_Init() == 0;
  }();
}

template <class Int, class T>
std::vector<Int> on_host(const T* data, int count) {
  const auto copy = Kokkos::create_mirror_view_and_copy(
      Kokkos::HostSpace(), Kokkos::View<const T*, Exec::memory_space>(data, count));
  return {copy.data(), copy.data() + count};
}

class HypreSystem {
 public:
  HypreSystem(const SquareCsr<double>& a, const double* b) {
    const int n = a.order;
    std::vector<HYPRE_BigInt> rows(n);
    std::iota(rows.begin(), rows.end(), 0);
    auto lengths = on_host<HYPRE_Int>(a.offsets + 1, n);
    std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
    HYPRE_IJMatrixCreate(MPI_COMM_SELF, 0, n - 1, 0, n - 1, &a_);
    HYPRE_IJMatrixSetObjectType(a_, HYPRE_PARCSR), HYPRE_IJMatrixInitialize(a_);
    HYPRE_IJMatrixSetValues(a_, n, lengths.data(), rows.data(),
                            on_host<HYPRE_BigInt>(a.columns, a.entries).data(),
                            on_host<double>(a.values, a.entries).data());
    HYPRE_IJMatrixAssemble(a_);
    for (HYPRE_IJVector* const vector : {&b_, &x_}) {
      HYPRE_IJVectorCreate(MPI_COMM_SELF, 0, n - 1, vector);
      HYPRE_IJVectorSetObjectType(*vector, HYPRE_PARCSR), HYPRE_IJVectorInitialize(*vector);
      HYPRE_IJVectorSetValues(*vector, n, rows.data(), on_host<double>(b, n).data());
      HYPRE_IJVectorAssemble(*vector);
    }
  }
  ~HypreSystem() { HYPRE_IJVectorDestroy(x_), HYPRE_IJVectorDestroy(b_), HYPRE_IJMatrixDestroy(a_); }
  HypreSystem(const HypreSystem&) = delete;
  HypreSystem& operator=(const HypreSystem&) = delete;

  void solve(double rtol, int aggressive_levels) {
    HYPRE_ParCSRMatrix a = nullptr;
    HYPRE_ParVector b = nullptr, x = nullptr;
    HYPRE_IJMatrixGetObject(a_, reinterpret_cast<void**>(&a));
    HYPRE_IJVectorGetObject(b_, reinterpret_cast<void**>(&b)),
        HYPRE_IJVectorGetObject(x_, reinterpret_cast<void**>(&x));
    HYPRE_ParVectorSetConstantValues(x, 0);

    HYPRE_Solver amg = nullptr, cg = nullptr;
    HYPRE_BoomerAMGCreate(&amg), HYPRE_BoomerAMGSetTol(amg, 0), HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetAggNumLevels(amg, aggressive_levels);
    HYPRE_ParCSRPCGCreate(MPI_COMM_SELF, &cg), HYPRE_ParCSRPCGSetTol(cg, rtol),
        HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
    HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
    HYPRE_ParCSRPCGSetup(cg, a, b, x), HYPRE_ParCSRPCGSolve(cg, a, b, x);
    HYPRE_Real residual = 1;
    HYPRE_ParCSRPCGGetFinalRelativeResidualNorm(cg, &residual);
    info = residual <= rtol ? 0 : 1;
    HYPRE_ParCSRPCGDestroy(cg), HYPRE_BoomerAMGDestroy(amg);
  }

  int info = 0;

 private:
  HYPRE_IJMatrix a_ = nullptr;
  HYPRE_IJVector b_ = nullptr, x_ = nullptr;
};

}  // namespace

Checked boomer_amg(const SquareCsr<double>& a, const double* b, double rtol, int aggressive_levels) {
  start_hypre();
  const auto system = std::make_shared<HypreSystem>(a, b);
  return {[=] { system->solve(rtol, aggressive_levels); }, [=] { return system->info; }};
}

}  // namespace gabbro::tester::vendor
