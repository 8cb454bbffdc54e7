// A cluster: a cooperative launch of a few teams that can write each other's scratch, which is several times
// as quick as a trip through the L2 cache. It came with compute capability 9.0. gpu/no_cluster.hpp is for the
// other devices.
#pragma once

#include <backend.hpp>

#if !GABBRO_CUDA_NATIVE || defined(KOKKOS_ARCH_AMPERE80) || CUDART_VERSION < 12010
#include <gpu/no_cluster.hpp>
#else

namespace gabbro::detail::on_cuda::backend {

inline constexpr int max_cluster_teams = 16;

/// The teams of launch_cluster. Round after round, each gives a Message to all.
template <class Message>
class Cluster {
 public:
  struct Scratch {
    Message inbox[2][max_cluster_teams];
    std::uint64_t arrivals[2];  ///< the hardware's count of the bytes in each inbox
  };

  GABBRO_KERNEL Cluster(const CooperativeMember& member, Scratch& scratch)
      : member_(member), scratch_(scratch) {
    if (member.team_rank() < 2) {
      asm volatile(
          "mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address(scratch.arrivals + member.team_rank())));
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    barrier();
  }

  /// What any thread wrote before it, all can read after it. One must come after the last round, so that no
  /// team ends while its messages travel.
  GABBRO_KERNEL static void barrier() {
    asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
  }

  /// Begins a round. Each of a team's Threads threads brings the same message, in scratch. A barrier of the
  /// team must come between two rounds.
  template <int Threads>
  GABBRO_KERNEL void send(const Message& own) const {
    constexpr unsigned parts = sizeof(Message) / sizeof(uint4), senders = Threads / max_cluster_teams;
    static_assert(alignof(Message) % sizeof(uint4) == 0 && parts <= senders);
    const auto rank = static_cast<unsigned>(member_.team_rank());
    const auto team = static_cast<int>(rank / senders), part = static_cast<int>(rank % senders);
    const unsigned arrivals = address(scratch_.arrivals + round_ % 2);
    if ((team < member_.league_size()) & (rank % senders < parts)) {
      const uint4 x = reinterpret_cast<const uint4*>(&own)[part];
      const unsigned place = address(scratch_.inbox[round_ % 2] + member_.league_rank()) + 16 * part;
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1,%2,%3,%4}, [%5];" ::
              "r"(in_team(place, team)),
          "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(in_team(arrivals, team))
          : "memory");
    }
    if (rank < Threads - 1) return;
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(arrivals),
                 "r"(member_.league_size() * static_cast<int>(sizeof(Message)))
                 : "memory");
  }

  /// Ends the round with the messages of all teams, in order. They last until that barrier.
  GABBRO_KERNEL const Message* receive() {
    asm volatile(
        "{.reg .pred done; WAIT: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], %1;"
        "@!done bra WAIT;}" ::"r"(address(scratch_.arrivals + round_ % 2)),
        "r"(round_ / 2 % 2)
        : "memory");
    return scratch_.inbox[round_++ % 2];
  }

 private:
  GABBRO_KERNEL static unsigned address(const void* in_scratch) {
    return static_cast<unsigned>(__cvta_generic_to_shared(in_scratch));
  }
  GABBRO_KERNEL static unsigned in_team(unsigned own_address, int team) {
    unsigned result;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(result) : "r"(own_address), "r"(team));
    return result;
  }

  const CooperativeMember& member_;
  Scratch& scratch_;
  unsigned round_ = 0;
};

/// The most teams of this kernel that the instance's device takes as a cluster. Eight are promised, and a
/// whole H100 takes sixteen.
template <class Kernel>
int largest_cluster(const Exec& exec) {
  const runtime::OnDevice scope(stream_id(exec).device);
  const auto* const kernel = reinterpret_cast<const void*>(run_cooperative<Kernel>);
  cudaLaunchConfig_t config{};
  config.gridDim = max_cluster_teams, config.blockDim = Kernel::threads;
  int teams = 0;
  const bool is_known =
      runtime::failure(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1)) ==
          nullptr &&
      runtime::failure(cudaOccupancyMaxPotentialClusterSize(&teams, kernel, &config)) == nullptr;
  return is_known ? min(teams, max_cluster_teams) : 0;
}

/// launch_cooperative, on no more teams than largest_cluster has allowed.
template <class Kernel>
void launch_cluster(const char* label, const Exec& exec, int teams, Kernel kernel) {
  const runtime::OnDevice scope(stream_id(exec).device);
  cudaLaunchAttribute size{};
  size.id = cudaLaunchAttributeClusterDimension;
  size.val.clusterDim = {static_cast<unsigned>(teams), 1, 1};
  const cudaLaunchConfig_t config{dim3(teams), dim3(Kernel::threads), 0, exec.cuda_stream(), &size, 1};
  check_launch(label, runtime::failure(cudaLaunchKernelEx(&config, run_cooperative<Kernel>, kernel)));
}

}  // namespace gabbro::detail::on_cuda::backend

#endif
