// Lists of instances and their devices, and the precompiled routines for host matrices.
#pragma once

#include <array>
#include <cstdint>
#include <gabbro/detail/describe.hpp>
#include <vector>

namespace gabbro::offload {

inline constexpr std::size_t no_budget = SIZE_MAX;

struct Options {
  /// The most bytes that the call's matrices may take on each device. The workspace comes on top.
  std::size_t memory_budget = no_budget;
  /// The columns that are moved and factored at a time, or 0 for the backend's choice.
  int panel_width = 0;
};

struct Result {
  int info = 0;
  bool finished_on_host = false;  ///< because device memory could not be had
  Index uploaded_bytes = 0, downloaded_bytes = 0;
};

}  // namespace gabbro::offload

namespace gabbro::detail {

/// One instance, or any list of them.
template <class Instances, class = void>
struct InstanceList {
  using Exec = Instances;
  static std::vector<Exec> of(const Exec& exec) { return {exec}; }
};
template <class Instances>
struct InstanceList<Instances, std::void_t<decltype(*std::begin(std::declval<const Instances&>()))>> {
  using Exec = std::decay_t<decltype(*std::begin(std::declval<const Instances&>()))>;
  static std::vector<Exec> of(const Instances& list) { return {std::begin(list), std::end(list)}; }
};
template <class Instances>
using ExecOf = typename InstanceList<Instances>::Exec;

void check_instances(const char* routine, std::size_t count);
void check_offload(const char* routine, const offload::Options& options);
void check_instance_count(int count);

template <class Instances>
auto listed(const char* routine, const Instances& instances) {
  auto list = InstanceList<Instances>::of(instances);
  check_instances(routine, list.size());
  return list;
}

template <class Space>
std::vector<Space> make_instances(int count);

// Host matrices. Their arguments have been checked.

template <class Space, class T>
offload::Result offload_trsm(const std::vector<Space>& instances, const offload::Options& options, Side side,
                             Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b);

template <class Space, class T>
offload::Result offload_potrs(const std::vector<Space>& instances, const offload::Options& options, Uplo uplo,
                              Matrix<const T> a, Matrix<T> b);

/// With an empty B this is potrf.
template <class Space, class T>
offload::Result offload_posv(const std::vector<Space>& instances, const offload::Options& options, Uplo uplo,
                             Matrix<T> a, Matrix<T> b);

template <class Space, class T>
offload::Result offload_getrs(const std::vector<Space>& instances, const offload::Options& options, Op op,
                              Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b);

/// With an empty B this is getrf.
template <class Space, class T>
offload::Result offload_gesv(const std::vector<Space>& instances, const offload::Options& options,
                             Matrix<T> a, Matrix<int> pivots, Matrix<T> b);

template <class Space, class T>
offload::Result offload_geqrf(const std::vector<Space>& instances, const offload::Options& options,
                              Matrix<T> a, Matrix<T> tau);

template <class Space, class T>
offload::Result offload_gels(const std::vector<Space>& instances, const offload::Options& options, Op op,
                             Matrix<T> a, Matrix<T> b);

/// An instance on the caller's stream.
template <class Space>
Space instance_on(void* stream);

/// The calling thread's, or -1 for the host. It does not need Kokkos to run.
template <class Space>
int current_device();

/// Defined only for a GPU's Space. It does not need Kokkos to run.
template <class Space>
int device_count();

/// Bytes that tell a GPU from every other of its node, whichever of them a process sees. Defined only for a
/// GPU's Space.
template <class Space>
std::array<char, 16> device_identity(int device);

/// The device of each instance.
template <class Space>
std::vector<int> devices_of(const std::vector<Space>& instances);

/// Calls allocate(), which may change the calling thread's current device, and changes that back.
template <class Space>
void keeping_device(const std::function<void()>& allocate);

}  // namespace gabbro::detail
