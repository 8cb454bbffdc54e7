// The precompiled routines that use more than one instance's memory, and what describes their operands.
#pragma once

#include <array>
#include <cstdint>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/network.hpp>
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

// Matrices that are distributed over a grid of ranks.

/// How the rows, or the columns, of a matrix are distributed in blocks along one dimension of the grid.
struct CyclicAxis {
  Index extent = 0, block = 1;
  int dimension = 0, ranks = 1;
  int source = 0;  ///< the rank of the first block

  int owner(Index i) const { return static_cast<int>((i / block + source) % ranks); }
  Index end_of_block(Index i) const { return i + min(block - i % block, extent - i); }

  /// How many of the indices before `end` a rank holds. If it holds `end`, that is its local index.
  Index held(int rank, Index end) const {
    const Index turn = (Index{rank} - source + ranks) % ranks, blocks = end / block, partial = blocks % ranks;
    return blocks / ranks * block + (turn < partial ? block : turn == partial ? end % block : 0);
  }
  Index held(int rank) const { return held(rank, extent); }
  KOKKOS_FUNCTION Index global(int rank, Index local) const {
    return (local / block * ranks + (rank - source + ranks) % ranks) * block + local % block;
  }
};

template <class T>
struct Cyclic {
  CyclicAxis rows, cols;
  std::vector<Matrix<T>> parts;  ///< of the ranks in this process
  bool by_columns = true;        ///< the order of its elements in a message

  template <class F>
  auto map(const F& f) const {
    Cyclic<std::remove_pointer_t<decltype(f(parts[0]).data)>> result{rows, cols, {}, by_columns};
    for (const auto& part : parts) result.parts.push_back(f(part));
    return result;
  }
  Cyclic<const T> as_input() const {
    return map([](const Matrix<T>& part) { return part.as_input(); });
  }
  Cyclic transposed() const {
    return {cols, rows, map([](const Matrix<T>& part) { return part.transposed(); }).parts, !by_columns};
  }
  Cyclic with(Op op) const {
    if (op != Op::ConjTrans) return op == Op::NoTrans ? *this : transposed();
    return transposed().map([](const Matrix<T>& part) { return part.conjugate(); });
  }
  /// For the checks of extents.
  Argument argument(const char* name) const {
    return {name, Matrix<T>{nullptr, rows.extent, cols.extent, 0, 0}, false};
  }
};

/// Of the parts in this process, each of which counts as a whole.
template <class A, class B>
void check_parts(const char* routine, const char* a_name, const std::vector<Matrix<A>>& a, const char* b_name,
                 const std::vector<Matrix<B>>& b) {
  for (const auto& x : a) {
    for (const auto& y : b) check_overlap(routine, {{a_name, x}, {b_name, y}});
  }
}

/// The ranks of a call. With a Network this process is one of its; without, the instances are a column of
/// them.
template <class Space>
struct RankSet {
  const char* routine;
  std::vector<Space> instances;
  Network* network = nullptr;
};

/// With a B of no columns this is potrf. Returns info.
template <class Space, class T>
int grid_posv(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<T>& a, const Cyclic<T>& b);

template <class Space, class T>
void grid_potrs(const RankSet<Space>& ranks, Uplo uplo, const Cyclic<const T>& a, const Cyclic<T>& b);

template <class Space, class T>
void grid_trsm(const RankSet<Space>& ranks, Side side, Uplo uplo, Op op, Diag diag, T alpha,
               Cyclic<const T> a, Cyclic<T> b);

template <class Space, class T>
void grid_gemm(const RankSet<Space>& ranks, T alpha, const Cyclic<const T>& a, const Cyclic<const T>& b,
               T beta, const Cyclic<T>& c);

/// Copies a host matrix into its parts, or back.
template <class Space, class T>
void grid_copy(const RankSet<Space>& ranks, Matrix<T> host, const Cyclic<T>& a, bool is_upload);

/// An instance on the caller's stream.
template <class Space>
Space instance_on(void* stream);

/// The calling thread's, or -1 for the host. It does not need Kokkos to run.
template <class Space>
int current_device();

/// Defined only for a GPU's Space. It does not need Kokkos to run.
template <class Space>
int device_count();

/// The device of each instance.
template <class Space>
std::vector<int> devices_of(const std::vector<Space>& instances);

/// Calls allocate(), which may change the calling thread's current device, and changes that back.
template <class Space>
void keeping_device(const std::function<void()>& allocate);

void check_distribution(Index rows, Index cols, int deal, Index block);
void check_devices(const char* routine, const char* name, const std::vector<int>& of_parts,
                   const std::vector<int>& of_instances);
void check_part(std::size_t index, std::size_t count);

}  // namespace gabbro::detail
