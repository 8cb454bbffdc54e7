// Checking the operands of a batched call against each other: on the host what it can see, and in a kernel
// the sizes that vary.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/entries/batched.hpp>
#include <gabbro/detail/overlap.hpp>
#include <runtime/context.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The rows or the columns of an operand. Those with the same letter must agree.
struct Axis {
  char letter;
  Index bound;
  Variation variation;
};

/// Queues the setting of each info to 0 or wrong_extents. Each operand has two axes, rows first.
void screen_sizes(const Context& context, const Axis (&axes)[6], const Matrix<int>& infos);

/// An operand, its name, and a letter for each of its axes, as in "mk".
template <class T>
struct Operand {
  const char* name;
  Batch<T>& batch;
  const char* letters;
  Band touched{};

  Argument argument() const {
    return Argument(name, batch.first, batch.count > 0 && batch.pointers == nullptr);
  }

  /// As much as the host can see: where sizes vary, the first element of each matrix. An entry in an array of
  /// pointers stands for the element that it points to.
  Footprint footprint() const {
    const auto corner = batch.first.block(0, 0, 1, 1);
    if (batch.pointers == nullptr)
      return {name, batch.varies ? corner : batch.first, touched, batch.count, batch.stride};
    Footprint entries(name, Matrix<T* const>{batch.pointers, corner.rows, corner.cols, 0, 0}, touched,
                      batch.count, 1);
    entries.is_written = !std::is_const_v<T>;
    return entries;
  }
};

inline Footprint footprint_of(const Infos& infos) { return {"infos", infos.value_or(Matrix<int>())}; }

/// The kernels read an operand's sizes again after they have written `output`.
template <class T>
void check_sizes_apart(const char* routine, const Operand<T>& operand, const Footprint& output) {
  const auto& a = operand.batch;
  const Integers arrays[] = {a.down.extents, a.down.strides, a.across.extents, a.across.strides};
  for (const Integers& sizes : arrays) {
    if (sizes.exist())
      check_overlap(routine,
                    {{"the sizes", Matrix<const int>{sizes.data, a.count, 1, sizes.stride, 0}}, output});
  }
}

/// Checks `ipivs` or `taus`, which have an entry for each step in factoring each matrix of A.
template <class Entry, class T, class... Others>
void check_steps(const char* routine, const char* name, const Matrix<Entry>& entries, const Infos& infos,
                 const Operand<T>& a, const Others&... others) {
  const Index steps = min(a.batch.first.rows, a.batch.first.cols);
  check_pivots(routine, Argument(name, entries), a.batch.count, steps);
  const Footprint used(name, entries.first_cols(a.batch.varies ? min<Index>(steps, 1) : steps));
  check_overlap(routine, {a.footprint(), used, others.footprint()..., footprint_of(infos)});
  check_sizes_apart(routine, a, used), (check_sizes_apart(routine, others, used), ...);
}

/// Checks all but the extents, which the caller has. Where sizes vary, it queues their screening, after which
/// the operands leave out each matrix that failed it. Returns whether the infos have been set.
template <class First, class... Others>
bool screen(const char* routine, const Context& context, const Infos& infos, const First& first,
            const Others&... others) {
  const auto for_each = [&](const auto& f) { f(first), (f(others), ...); };
  bool varies = false;
  for_each([&](const auto& operand) {
    const auto& batch = operand.batch;
    check_count(routine, operand.argument(), batch.count, first.argument(), first.batch.count);
    varies = varies || batch.varies;
    const bool is_output = !std::is_const_v<std::remove_pointer_t<decltype(batch.first.data)>>;
    const auto a = batch.first.row_stride == 1 ? batch.first : batch.first.transposed();
    if (is_output && !batch.varies && batch.pointers == nullptr && a.row_stride == 1 &&
        a.col_stride >= a.rows) {
      check_disjoint(routine, a.rows, a.cols, a.col_stride, batch.stride, batch.count);
    }
  });
  if (infos) check_entries(routine, Argument("infos", *infos), first.batch.count);
  if (varies) check_has_infos(routine, infos.has_value());
  check_overlap(routine, {first.footprint(), others.footprint()..., footprint_of(infos)});
  if (!varies) return false;
  for_each([&](const auto& operand) { check_sizes_apart(routine, operand, footprint_of(infos)); });

  Axis axes[6] = {};
  Axis* next = axes;
  for_each([&](const auto& operand) {
    auto& batch = operand.batch;
    *next++ = {operand.letters[0], batch.first.rows, batch.down};
    *next++ = {operand.letters[1], batch.first.cols, batch.across};
    batch.varies = true, batch.infos = {infos->data, infos->row_stride}, batch.tolerated = INT_MAX;
  });
  screen_sizes(context, axes, *infos);
  return true;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
