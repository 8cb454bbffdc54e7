// Checking a batched call whose first operand gives the sizes that the others need, as n - 1 for a
// subdiagonal or min(m, n) for singular values. The host checks the bounds, and a kernel the sizes that vary.
#pragma once

#include <batched/screen.hpp>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

/// What an extent must be, where the first operand is m x n.
struct Need {
  enum Base { Zero, M, N, Min, Max };
  Base base;
  Index plus;
  bool is_exact;

  static Need exactly(Base base, Index plus = 0) { return {base, plus, true}; }
  static Need at_least(Base base, Index plus = 0) { return {base, plus, false}; }
  static Need any() { return at_least(Zero); }
  static Need one() { return exactly(Zero, 1); }

  KOKKOS_FUNCTION Index value(Index m, Index n) const {
    const Index size = base == M ? m : base == N ? n : base == Min ? min(m, n) : base == Max ? max(m, n) : 0;
    return max<Index>(size + plus, 0);
  }
  KOKKOS_FUNCTION bool is_met(Index extent, Index m, Index n) const {
    return is_exact ? extent == value(m, n) : extent >= value(m, n);
  }
};

class Conformity {
 public:
  struct NeededAxis {
    Index bound;
    Integers extents, strides;
    Need need;
  };
  static constexpr int max_axes = 12;

  /// Unless the call `is_batched`, an operand may have more matrices than the first.
  Conformity(const char* routine, const Context& context, const Infos& infos, bool is_batched = true)
      : routine_(routine), context_(context), infos_(infos), is_batched_(is_batched) {}

  /// Checks an operand, and cuts off the rows that are not needed.
  template <class T>
  Conformity& operator()(const char* name, Batch<T>& batch, Need rows, Need cols, Band touched = Band()) {
    const Operand<T> operand{name, batch, "mn", touched};
    const NeededAxis down{batch.first.rows, batch.down.extents, batch.down.strides, rows};
    const NeededAxis across{batch.first.cols, batch.across.extents, batch.across.strides, cols};
    add_axes(operand.argument(), batch.count, down, across);
    if (rows.base != Need::Zero || rows.plus != 0) batch.first.rows = rows.value(first_->rows, first_->cols);
    if (!batch.varies) screen(routine_, context_, {}, operand);
    varies_ = varies_ || batch.varies;
    return also(operand.footprint());
  }
  Conformity& also(const Footprint& footprint);

  /// Queues the screening of sizes that vary, after which `first` leaves out each matrix that failed it.
  /// Returns whether the infos have been set.
  template <class T>
  bool screen_for(Batch<T>& first) {
    if (!finish()) return false;
    first.infos = {infos_->data, infos_->row_stride}, first.tolerated = INT_MAX;
    return true;
  }

 private:
  void add_axes(const Argument& argument, Index count, const NeededAxis& rows, const NeededAxis& cols);
  bool finish();

  const char* routine_;
  const Context& context_;
  Infos infos_;
  bool is_batched_, varies_ = false;
  std::optional<Argument> first_;
  Index count_ = 0;
  std::vector<NeededAxis> axes_;
  std::vector<Footprint> footprints_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
