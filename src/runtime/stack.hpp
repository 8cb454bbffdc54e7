// A stream's workspace: one block of memory, used as a stack.
//
// A driver reserves its bound while the stack is empty, and then the block is simply replaced if it is too
// small. A sparse solver, or a call from inside one, asks for more while the block is in use. That goes on in
// further blocks, which become one when the outermost call ends.
#pragma once

#include <backend.hpp>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

using DeviceBytes = Kokkos::View<char*, Exec::memory_space>;

/// If the device is full, this frees the workspace of idle streams before it throws OutOfMemory.
DeviceBytes allocate_workspace(const Exec& exec, Index bytes);

class WorkspaceStack {
 public:
  /// What a request takes up. Each starts on a boundary that suits any vendor's GEMM.
  static constexpr Index footprint(Index bytes) { return round_up(max<Index>(bytes, 1), 256); }

  struct Position {
    std::size_t block = 0;
    Index offset = 0;  ///< in that block
    Index total = 0;   ///< in it and those before it
  };
  Position top() const { return top_; }
  void pop_to(const Position& earlier) { top_ = earlier; }

  void reserve(const Exec& exec, Index bytes);
  void* take(const Exec& exec, Index bytes);
  /// Makes an empty stack use this memory, which another has taken.
  void borrow(void* memory, Index bytes) {
    blocks_.assign(1, {DeviceBytes(static_cast<char*>(memory), bytes)});
  }
  /// The stack must be empty.
  void merge(const Exec& exec) noexcept;

  Index max_used() const { return max_used_; }

  bool is_capturing = false;  ///< whether the present call is being captured in a graph

 private:
  struct Block {
    DeviceBytes memory;
    bool is_in_a_graph = false;
  };

  Index size_of(std::size_t block) const {
    return block < blocks_.size() ? static_cast<Index>(blocks_[block].memory.size()) : 0;
  }
  /// The block that would hold this many bytes more.
  std::size_t block_for(Index bytes) const {
    return top_.offset == 0 || top_.offset + bytes <= size_of(top_.block) ? top_.block : top_.block + 1;
  }
  void free_from(const Exec& exec, std::size_t first);

  std::vector<Block> blocks_, kept_for_graphs_;
  Position top_;
  Index max_reserved_ = 0, max_used_ = 0;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
