// One pass over the elements of two matrices.
#pragma once

#include <kernels/run.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Calls update(element of A, element of B) in a band of B. A team has `places` runs, `down` to a column.
template <class From, class To, class Update>
struct EachElement {
  static constexpr int threads = Plain::threads, resident = 4, places = 256,
                       length = sizeof(From) <= 8 ? 8 : 4;
  Source<From> a;
  Matrix<To> b;
  Band band;
  const int* skip;
  Update update;
  int down;

  KOKKOS_FUNCTION Index tiles_down() const { return ceil_div(b.rows, down * length); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    const auto tile = static_cast<unsigned>(member.league_rank());
    const Index row = Index{tile % tiles} * down * length, col = Index{tile / tiles} * across;
    if constexpr (threads == 1) {
      for (Index j = col; j < min(col + across, b.cols); ++j)
        in_column(j, row, min(row + down * length, b.rows));
    } else {
      for (int place = member.team_rank(); place < places; place += threads)
        in_run({row + (place & (down - 1)), col + place * across / places, down});
    }
  }

  GABBRO_KERNEL void in_run(const Run<length>& run) const {
    const auto written = run.within(b, band);
    if (written.is_empty()) return;
    From x[length];
    To y[length] = {};
    run.read(a, x);
    if (update.reads_output())
      run.for_each(b, [&](int e, const To* element) { y[e] = written.has(e) ? *element : To(0); });
    run.for_each(b, [&](int e, To* element) {
      if (written.has(e)) *element = update(x[e], y[e]);
    });
  }

  /// A lone thread goes through the stretches between the edges of the bands, in loops that vectorize.
  GABBRO_KERNEL void in_column(Index j, Index top, Index end) const {
    const Index first = max(top, band.lowest + j), last = min(end, band.highest + j + 1);
    const auto each = [&](Index from, Index to, const auto& value) {
      const Update own = update;
      To* const y = b.address(0, j);
      const Index step = b.row_stride;
      for (Index i = max(from, first), stop = min(to, last); i < stop; ++i)
        y[i * step] = own(value(i), own.reads_output() ? y[i * step] : To(0));
    };
    const auto outside = [x = a.outside](Index /*i*/) { return x; };
    const auto stored = [x = a.matrix.address(0, j), step = a.matrix.row_stride,
                         conjugates = a.matrix.conjugated](Index i) {
      return conjugate_if(conjugates, x[i * step]);
    };
    const bool has_column = j < a.matrix.cols;
    const Index begin = a.stored.lowest + j,
                stop = has_column ? max(min(a.stored.highest + j + 1, a.matrix.rows), begin) : begin;
    for (const auto& [from, to] : {std::pair{first, j}, std::pair{j + 1, last}}) {
      each(from, min(to, begin), outside);
      each(max(from, begin), min(to, stop), stored);
      each(max(from, stop), to, outside);
    }
    each(j, j + 1, [&](Index i) {
      From x[1];
      Run<1>{i, j, 1}.read(a, x);
      return x[0];
    });
  }

  int across = places / down;
  unsigned tiles = static_cast<unsigned>(tiles_down());
};

template <class From, class To, class Update>
void for_each_element(const char* label, const Context& context, Source<From> a, Matrix<To> b, Band band,
                      const int* skip, const Update& update) {
  using Kernel = EachElement<From, To, Update>;
  if (b.empty()) return;
  if (!goes_down(b)) a = a.transposed(), b = b.transposed(), band = band.transposed();
  // If A goes the other way, a group of lanes takes a few rows of a few columns, and so whole sectors of
  // both.
  const int max_down = !goes_down(a.matrix) ? 8 : b.cols < 8 ? Kernel::places : 32;
  int down = 1;
  while (down < max_down && down * Kernel::length < b.rows) down *= 2;
  const Kernel kernel{a, b, band, skip, update, down};
  launch<Kernel, void>(label, context, kernel.tiles_down() * ceil_div(b.cols, kernel.across), kernel);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
