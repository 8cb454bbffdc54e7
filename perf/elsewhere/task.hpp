// Running a routine as --offload, --ngpu or --grid ask. The operands are still made and checked on the
// device.
#pragma once

#include "../trial.hpp"

namespace gabbro::tester {

enum class Verb { Potrf, Potrs, Posv, Trsm, Gemm, Getrf, Gesv, Geqrf, Gels };

template <class T>
struct Task {
  Verb verb;
  std::vector<Operand<T>*> operands;  ///< in the routine's order
  std::function<void()> on_one_device;
  std::function<double()> residual;
  T alpha = T(1), beta = T(0);
  PivotRows pivots{};
  Kokkos::View<T*, Exec::memory_space> tau{};
};

/// LAPACK and the vendors have no plain transpose of a complex Q.
inline Op adjoint_or_not(Op op) { return op == Op::NoTrans ? op : Op::ConjTrans; }

/// A Task's pivots and tau, on the host.
template <class T>
struct HostVectors {
  Kokkos::View<int*, Kokkos::HostSpace> pivots;
  Kokkos::View<T*, Kokkos::HostSpace> tau;

  explicit HostVectors(const Task<T>& task)
      : pivots("pivots", task.pivots.size()), tau("tau", task.tau.size()) {}

  void to_device(const Task<T>& task) const {
    Kokkos::deep_copy(Kokkos::View<int*, Exec::memory_space>(task.pivots.data(), pivots.size()), pivots);
    Kokkos::deep_copy(task.tau, tau);
  }
};

template <class T>
void time_offload(Trial<T>& trial, const Task<T>& task);
template <class T>
void time_multi(Trial<T>& trial, const Task<T>& task);
template <class T>
void time_grid(Trial<T>& trial, const Task<T>& task);

/// Times and checks Gabbro's call. Returns whether that was the plain one, whose peers the caller times.
template <class T>
bool time_where_asked(Trial<T>& trial, const Task<T>& task) {
  const Options& o = trial.options;
  if (o.offload) return time_offload(trial, task), false;
  if (o.ngpu) return time_multi(trial, task), false;
  if constexpr (GABBRO_HAS_MPI != 0) {
    if (o.grid) return time_grid(trial, task), false;
  }
  return trial.time(task.on_one_device, task.residual), true;
}

/// A peer's time, or NaN if it has failed or its results, which are where Gabbro's were, fail the check.
template <class T>
double unless_wrong(const Trial<T>& trial, const Task<T>& task, const char* name, double time, int info) {
  const double residual = trial.options.check && info == 0 ? task.residual() : 0;
  if (info == 0 && residual < trial.options.tolerance) return time;
  std::fprintf(stderr, "gabbro-tester: the peer '%s' has no time: its info is %d, and its residual %g\n",
               name, info, residual);
  return std::nan("");
}

/// Everything from a matrix's first element to its last.
template <class T>
auto span_of(const detail::Matrix<T>& a) {
  return Kokkos::View<T*, Exec::memory_space>(a.data,
                                              a.empty() ? 0 : a.address(a.rows - 1, a.cols - 1) + 1 - a.data);
}

/// MPI runs while this exists, if it is needed.
class MpiSession {
 public:
  explicit MpiSession(bool is_needed);
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

  int rank = 0;

 private:
  bool is_running_;
};

}  // namespace gabbro::tester
