// Calls that must not compile. expect_errors.cmake looks for each sentence in the compiler's output.
#include <gabbro/gabbro.hpp>
#include <vector>

void misuse(const Kokkos::View<double**>& a, const Kokkos::View<double*>& x) {
  using gabbro::Uplo;
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int> info;

  // expect: gabbro::potrf: A is written, so it must not be a View of const
  gabbro::potrf(exec, Uplo::Lower, Kokkos::View<const double**>(a), info);
  // expect: gabbro::potrf: A must be a Kokkos::View of rank 2
  gabbro::potrf(exec, Uplo::Lower, x, info);
  // expect: gabbro::potrf: info has the wrong value type
  gabbro::potrf(exec, Uplo::Lower, a, Kokkos::View<long>());
  // expect: gabbro::potrf: the scalar must be float, double or a complex of either
  gabbro::potrf(exec, Uplo::Lower, Kokkos::View<int**>(), info);
  // expect: Kokkos::complex of either, and not std::complex
  (void)gabbro::serial::potrf(Uplo::Lower, Kokkos::View<std::complex<double>**>());
  // expect: gabbro::potrs: A has the wrong value type
  gabbro::potrs(exec, Uplo::Lower, Kokkos::View<float**>(), x);
  // expect: gabbro::potrs: B must be a Kokkos::View of rank 1 or 2
  gabbro::potrs(exec, Uplo::Lower, a, std::vector<double>());
  // expect: gabbro::getrf: ipiv has the wrong value type
  gabbro::getrf(exec, a, Kokkos::View<long*>(), info);
  // expect: gabbro::lag2s: B has the wrong value type
  gabbro::lag2s(exec, a, a, info);
  // expect: gabbro::gecon and gabbro::pocon: anorm must be a number
  gabbro::gecon(exec, gabbro::Norm::One, a, x, Kokkos::View<double>());
  // expect: gabbro::gebrd: d has the wrong value type
  gabbro::gebrd(exec, a, Kokkos::View<float*>(), x, x, x);
  // expect: gabbro::mixed::posv: the scalar must be double or Kokkos::complex<double>
  (void)gabbro::mixed::posv(exec, Uplo::Lower, Kokkos::View<float**>(), Kokkos::View<float*>(),
                            Kokkos::View<float*>());
  // expect: gabbro::batched::getrf_nopiv: As must be a Kokkos::View of rank 3
  gabbro::batched::getrf_nopiv(exec, a, Kokkos::View<int*>());
  // expect: gabbro::batched::getrf: As is written, so it must not be a View of const
  gabbro::batched::getrf(exec, gabbro::batched::RawBatch<const double>(), Kokkos::View<int**>(),
                         Kokkos::View<int*>());
  // expect: gabbro::batched::variable: sizes must be a Kokkos::View of int of rank 1
  gabbro::batched::variable(a, Kokkos::View<int**>());
  // expect: gabbro::team and gabbro::serial: all matrices must share one scalar
  gabbro::serial::potrs(Uplo::Lower, Kokkos::View<float**>(), x);
  // expect: gabbro::gtsv: d is written, so it must not be a View of const
  gabbro::gtsv(exec, x, Kokkos::View<const double*>(x), x, a, info);
  // expect: gabbro::pttrf: d has the wrong value type
  gabbro::pttrf(exec, Kokkos::View<float*>(), x, info);
  // expect: gabbro::gbtrs_nopiv: B is written, so it must not be a View of const
  gabbro::gbtrs_nopiv(exec, gabbro::Op::NoTrans, 1, 1, a, gabbro::along(Kokkos::View<const double***>(), 1));
  // expect: gabbro::batched::heevd: ws must be a Kokkos::View of rank 2 or 3
  gabbro::batched::heevd(exec, gabbro::Job::Values, Uplo::Lower, Kokkos::View<double***>(), x,
                         Kokkos::View<int*>());
  // expect: gabbro::batched::gbtrf: ipivs has the wrong value type
  gabbro::batched::gbtrf(exec, 1, 1, Kokkos::View<double***>(), Kokkos::View<long**>(), Kokkos::View<int*>());
  // expect: gabbro::team and gabbro::serial: a vector must be a Kokkos::View of rank 1
  (void)gabbro::serial::heevd(gabbro::Job::Values, Uplo::Lower, a, a);
  // expect with a GPU: gabbro::batched::potrs: Bs is in a memory space that exec cannot reach
  gabbro::batched::potrs(exec, Uplo::Lower, Kokkos::View<double***>(),
                         gabbro::batched::variable(a, Kokkos::View<int*, Kokkos::HostSpace>()));
  // expect: gabbro::offload::potrf: A is written, so it must not be a View of const
  (void)gabbro::offload::potrf(exec, Uplo::Lower, Kokkos::View<const double**, Kokkos::HostSpace>());
  // expect with a GPU: gabbro::offload::potrs: A must be in host memory
  gabbro::offload::potrs(exec, Uplo::Lower, a, Kokkos::View<double*, Kokkos::HostSpace>());
  // expect: gabbro::multi::Matrix: the scalar must be float, double or a complex of either
  gabbro::multi::Matrix<int>(exec, 1, 1, gabbro::multi::Deal::Rows);
  // expect: gabbro::release_workspace: exec must be Kokkos' default or default host execution space
  gabbro::release_workspace(Kokkos::HostSpace());
  // expect with a GPU: gabbro::posv: A is in a memory space that exec cannot reach
  gabbro::posv(exec, Uplo::Lower, Kokkos::View<double**, Kokkos::HostSpace>(), x, info);
}
