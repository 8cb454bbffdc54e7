// Bringing a call's matrices to where Gabbro computes, and its results back.
#pragma once

#include <gabbro/detail/memory.hpp>

#include "decision.hpp"

namespace gabbro::drop_in {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

/// When the caller's distribution is worth replacing, and by what.
struct Blocking {
  static constexpr bool has_gpu = GABBRO_HAS_GPU != 0;

  /// A block is the inner dimension of every GEMM. Ranks that share a GPU would only take turns on it.
  static bool pays(const Request& request, const Workers& workers) {
    const auto is_fine = [](const Operand& x) {
      return std::min(x.rows.block, x.cols.block) < (has_gpu ? 256 : 16);
    };
    return request.size >= (has_gpu ? 1024 : 256) &&
           (!workers.are_all() || is_fine(request.operands.front()));
  }
  static Index block(const Request& request, const Workers& workers) {
    return !has_gpu ? 96 : request.size >= Index{4096} * workers.shape[1] ? 1024 : 512;
  }
};

/// A rank's share of the work. A rank that only hands its matrices to the workers does that on the host.
/// Every member is called by all ranks, and throws on all or on none.
template <class Exec, class T>
class Stage {
 public:
  Stage(const char* routine, const Request& request, const Taken& taken, bool redistributes)
      : request_(request),
        taken_(taken),
        redistributes_(redistributes),
        all_{routine, {Exec()}, taken.grid.ranks().for_call(is_host)} {
    together([&] {
      for (const Operand& x : request.operands) {
        const auto& given = given_.emplace_back(x.on<T>(taken.place));
        const bool stays = is_host && detail::Argument::alignment_unmet_by(given.parts[0].data) == 0;
        auto& near = near_.emplace_back(given);
        if (!stays) near.parts[0] = allocate(given.parts[0].rows, given.parts[0].cols);
        if (!stays && x.intent != Intent::Out) copy(given.parts[0], near.parts[0], true);
        working_.push_back(redistributes ? among_workers(given) : near);
      }
    });
    for (std::size_t x = 0; x < given_.size() && redistributes; ++x) {
      if (request.operands[x].intent != Intent::Out)
        detail::grid_redistribute(all_, near_[x].as_input(), working_[x], placements(false));
    }
  }

  /// The workers call compute(their RankSet, the matrices), and all get its info.
  template <class Compute>
  int compute(const Compute& compute) const {
    if (is_host && !redistributes_) return compute(all_, working_);  // which says whether it has written
    const mpi::Grid& grid = redistributes_ ? taken_.workers.grid : taken_.grid;
    int info = 0;
    together([&] {
      if (grid.size() > 0)
        info =
            compute(detail::RankSet<Exec>{all_.routine, {Exec()}, grid.ranks().for_call(is_host)}, working_);
    });
    all_.network->merge(&info, sizeof(info));
    return info;
  }

  /// This writes to the caller's arrays, so a failure is final.
  void finish() const {
    try {
      for (std::size_t x = 0; x < given_.size(); ++x) {
        if (request_.operands[x].intent == Intent::In) continue;
        if (redistributes_)
          detail::grid_redistribute(all_, working_[x].as_input(), near_[x], placements(true));
        if (near_[x].parts[0].data != given_[x].parts[0].data)
          copy(given_[x].parts[0], near_[x].parts[0], false);
      }
    } catch (const Error& error) {
      throw DeviceFailure(error.what());
    }
  }

 private:
  static constexpr bool is_host = std::is_same_v<Exec, Host>;

  void together(const std::function<void()>& work) const {
    std::string complaint;
    try {
      work();
    } catch (const std::exception& error) {
      complaint = error.what();
    }
    all_.network->agree(all_.routine, complaint);
  }

  detail::Matrix<T> allocate(Index rows, Index cols) {
    using Buffer = typename decltype(buffers_)::value_type;
    const Index ld = detail::round_up(std::max<Index>(rows, 1), 4);
    return {
        buffers_.emplace_back(detail::uninitialized<Buffer>(Exec(), "gabbro_scalapack", ld * cols)).data(),
        rows, cols, 1, ld};
  }

  void copy(const detail::Matrix<T>& given, const detail::Matrix<T>& near, bool is_upload) const {
    using Axis = detail::CyclicAxis;
    detail::grid_copy(detail::RankSet<Exec>{all_.routine, {Exec()}}, given,
                      detail::Cyclic<T>{Axis::whole(near.rows, 0), Axis::whole(near.cols, 1), {near}},
                      is_upload);
  }

  detail::Cyclic<T> among_workers(const detail::Cyclic<T>& a) {
    const Workers& workers = taken_.workers;
    const Index block = Blocking::block(request_, workers);
    const detail::CyclicAxis rows{a.rows.extent, block, 0, workers.shape[0]},
        cols{a.cols.extent, block, 1, workers.shape[1]};
    const detail::Coordinates place = workers.places[all_.network->number()];
    const bool works = place != detail::Placement::outside;
    return {rows, cols, {allocate(works ? rows.held(place[0]) : 0, works ? cols.held(place[1]) : 0)}, place};
  }

  std::vector<detail::Placement> placements(bool is_back) const {
    std::vector<detail::Placement> all;
    for (int p = 0; p < all_.network->size(); ++p) {
      const detail::Coordinates given{p / taken_.place.cols, p % taken_.place.cols},
          working = taken_.workers.places[p];
      all.push_back({is_back ? working : given, is_back ? given : working});
    }
    return all;
  }

  const Request& request_;
  const Taken& taken_;
  bool redistributes_;
  detail::RankSet<Exec> all_;
  std::vector<Kokkos::View<T*, typename Exec::memory_space>> buffers_;
  std::vector<detail::Cyclic<T>> given_, near_,
      working_;  ///< the caller's, that in Exec's memory, and the workers'
};

/// The caller's ipiv or tau, which go with the first min(m, n) rows or columns of A, and a whole copy on
/// every rank.
template <class Value>
class StagedVector {
 public:
  StagedVector(const Taken& taken, const Operand& a, int dimension, const Value* data)
      : network_(taken.grid.ranks()) {
    const GivenAxis& given = dimension == 0 ? a.rows : a.cols;
    const auto axis = given.whole(dimension, network_.shape[dimension]);
    const Index origin = given.start - 1, count = std::min(a.rows.count, a.cols.count);
    const Index first = axis.held(network_.coordinates[dimension], origin),
                held = axis.held(network_.coordinates[dimension], origin + count) - first;
    given_ = {{const_cast<Value*>(data) + first, held, 1, 1, held}, axis.part(origin, count), true, origin};
    all_.resize(count);
  }

  detail::Tied<Value> whole() {
    const Index count = given_.axis.extent;
    return {{all_.data(), count, 1, 1, count}, detail::CyclicAxis::whole(count, 0), true, given_.origin};
  }

  void load() {
    all_ = given_.collect(std::vector<Value>(given_.local.data, given_.local.data + given_.local.rows),
                          &network_);
  }

  /// From the workers' copies. A complex array of Fortran's may be less aligned than a Value.
  void store() {
    network_.merge(all_.data(), static_cast<Index>(all_.size() * sizeof(Value)));
    const auto share = given_.share_of(all_, network_.coordinates);
    std::copy_n(reinterpret_cast<const char*>(share.data()), share.size() * sizeof(Value),
                reinterpret_cast<char*>(given_.local.data));
  }

 private:
  detail::Network& network_;
  detail::Tied<Value> given_;
  std::vector<Value> all_;
};

}  // namespace gabbro::drop_in
