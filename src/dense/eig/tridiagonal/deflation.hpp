// Deflation, as in LAPACK's laed2 and lasd2: an eigenpair of a half is already one of the whole if its
// element of z is negligible, or can be made so by a rotation with a neighbour of nearly the same eigenvalue.
//
// Such a pair simply stays in its column. The others become the poles of the secular equation.
//
// In an SVD the first pole is 0 and belongs to the new row. It is never deflated, and takes up the z of both
// null vectors.
#pragma once

#include <dense/eig/tridiagonal/merge.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A team to a merge.
template <class R>
struct Deflate {
  static constexpr int threads = EigTuning::threads, resident = 1;
  struct Scratch {
    int counts[threads / group_size];
  };
  Level level;
  Merges all;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Merge merge = level[member.league_rank()];
    if (!merge.exists()) return;
    Compactor compact{member, scratch_of<Scratch>(member)};
    const int begin = merge.begin;
    const double *d = all.sorted_values + begin, *z = all.sorted_z + begin, *e = all.e;
    const int* columns = all.sorted_columns + begin;
    int *survivors = all.survivors + begin, *halves = all.halves + begin;
    const int size = all.valued(merge), fixed = all.is_svd ? 1 : 0;
    const double coupling =
        all.is_svd ? std::sqrt(squared(e[2 * merge.middle - 2]) + squared(e[2 * merge.middle - 1]))
                   : 2 * std::fabs(e[merge.middle - 1]);
    // The floor keeps the secular equation clear of underflow, and is far below the matrix's rounding errors.
    const double norm = max(max(all.is_svd ? 0 : -d[0], d[size - 1]), coupling);
    const double tolerance = max(2 * double{epsilon} * norm, 0x1p-120), tiny = tolerance * 0x1p-20;

    const int count = compact(
        size, [&](int i) { return i < fixed || (all.is_svd ? 1 : coupling) * std::fabs(z[i]) > tolerance; },
        [&](int i, int place) {
          survivors[place] = i, halves[place] = i < fixed                   ? top | bottom
                                                : columns[i] < merge.middle ? top
                                                                            : bottom;
        });
    const int candidates = compact(
        count - 1,
        [&](int k) { return k >= fixed && are_close(d, z, survivors[k], survivors[k + 1], tolerance); },
        [&](int k, int place) { all.candidates[begin + place] = k; });
    int rotations = 0;
    if (member.team_rank() == 0) {
      if (all.is_svd) join_null_vectors(merge, tiny);
      rotations = rotate(begin, fixed, count, candidates, tolerance);
    }
    backend::barrier(member);

    // Those with both halves go between the others, so that each half of the product takes a range.
    int* const places = all.candidates + begin;
    int ends[4] = {};
    GABBRO_UNROLL
    for (int turn = 0; turn < 3; ++turn) {
      const int kind = turn == 0 ? top : turn == 1 ? top | bottom : bottom;
      ends[turn + 1] = ends[turn] + compact(
                                        count, [&](int k) { return halves[k] == kind; },
                                        [&](int k, int place) { places[k] = ends[turn] + place; });
    }
    const double length = all.is_svd ? max(coupling, 2 * tolerance) : 1;
    compact(
        count, [&](int k) { return halves[k] != 0; },
        [&](int k, int j) {
          const int i = survivors[k];
          all.poles[begin + j] = !all.is_svd ? d[i] : j == 0 ? 0 : max(d[i], tiny);
          all.weights[begin + j] = z[i] / length, all.places[begin + j] = places[k];
          all.columns[begin + j] = all.sources[begin + places[k]] = columns[i];
        });
    if (member.team_rank() != 0) return;
    const bool has_zero = all.is_svd && (z[0] == tiny || (ends[3] > 1 && all.poles[begin + 1] == tiny));
    all.deflated[begin] = {
        ends[3], ends[2], ends[3] - ends[1], rotations, all.is_svd ? length * length : coupling, has_zero};
  }

 private:
  static constexpr R epsilon = std::numeric_limits<R>::epsilon();
  static constexpr int top = 1, bottom = 2;  ///< the halves in which a column has elements

  /// Calls emit(i, how many came before it) for each i < count that passes a test, and returns their number.
  /// It ends with a barrier.
  struct Compactor {
    const Member& member;
    Scratch& scratch;

    template <class Test, class Emit>
    GABBRO_KERNEL int operator()(int count, const Test& passes, const Emit& emit) {
      const int rank = member.team_rank(), share = ceil_div(count, threads);
      const int begin = rank * share, end = min(begin + share, count);
      int place = 0, total = 0;
      if constexpr (threads > 1) {
        int own = 0;
        for (int i = begin; i < end; ++i) own += passes(i) ? 1 : 0;
        int so_far = own;
        for (int distance = 1; distance < 32; distance *= 2) {
          const int earlier = of_lane(so_far, max(rank % 32 - distance, 0));
          so_far += rank % 32 >= distance ? earlier : 0;
        }
        if (rank % 32 == 31) scratch.counts[rank / 32] = so_far;
        backend::barrier(member);
        place = so_far - own;
        for (int group = 0; group < threads / 32; ++group)
          place += group < rank / 32 ? scratch.counts[group] : 0, total += scratch.counts[group];
      }
      for (int i = begin; i < end; ++i) {
        if (passes(i)) emit(i, place++);
      }
      backend::barrier(member);
      return threads > 1 ? total : place;
    }
  };

  /// Whether the rotation that clears z(p) leaves a negligible element between p and q.
  GABBRO_KERNEL static bool are_close(const double* d, const double* z, int p, int q, double tolerance) {
    return (d[q] - d[p]) * std::fabs(z[p] * z[q]) <= tolerance * (z[p] * z[p] + z[q] * z[q]);
  }

  /// The first rotation, which only the right vectors get, moves all of the null vectors' z to the top
  /// half's.
  GABBRO_KERNEL void join_null_vectors(const Merge& merge, double tiny) const {
    double& first = all.sorted_z[merge.begin];
    const double second = all.sorted_z[merge.end - 1], length = std::sqrt(first * first + second * second);
    all.rotations[merge.begin] = {length > tiny ? first / length : 1, length > tiny ? second / length : 0,
                                  merge.middle - 1, merge.end - 1};
    first = max(length, tiny);
  }

  /// By one thread, since each rotation changes the next test. A run of them can start only at a candidate.
  GABBRO_KERNEL int rotate(int begin, int made, int count, int candidates, double tolerance) const {
    double *d = all.sorted_values + begin, *z = all.sorted_z + begin;
    const int *survivors = all.survivors + begin, *columns = all.sorted_columns + begin;
    int* const halves = all.halves + begin;
    for (int turn = 0, k = 0; turn < candidates; ++turn) {
      if (all.candidates[begin + turn] < k) continue;
      for (k = all.candidates[begin + turn];
           k + 1 < count && are_close(d, z, survivors[k], survivors[k + 1], tolerance); ++k) {
        const int p = survivors[k], q = survivors[k + 1];
        const double length = std::sqrt(z[p] * z[p] + z[q] * z[q]), c = z[q] / length, s = z[p] / length;
        const double shift = s * s * (d[q] - d[p]);
        all.values[columns[p]] = d[p] + shift, d[q] -= shift, z[q] = length;
        halves[k + 1] |= halves[k], halves[k] = 0;
        all.rotations[begin + made++] = {c, s, columns[q], columns[p]};
      }
      ++k;
    }
    return made;
  }
};

/// Applies deflation's rotations, a thread to a row.
template <class R>
struct ApplyRotations {
  Level level;
  Merges all;
  Matrix<R> vectors;
  int skipped;  ///< at the start

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, level.n, [&](Index row) {
      const Merge merge = level.holding(static_cast<int>(row));
      const Rotation* const rotations = all.rotations + merge.begin;
      const int count = all.of(merge).rotations;
      // Only a column that the last rotation kept has changed, so the reads of several can be under way at
      // once.
      constexpr int together = 8;
      int last_column = -1;
      double last = 0;
      for (int first = skipped; first < count; first += together) {
        R kept[together], dropped[together];
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e) {
          const Rotation& g = rotations[min(first + e, count - 1)];
          kept[e] = vectors(row, g.kept), dropped[e] = vectors(row, g.dropped);
        }
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e) {
          if (first + e >= count) continue;
          const Rotation g = rotations[first + e];
          const double other = g.dropped == last_column ? last : dropped[e];
          last = g.c * kept[e] + g.s * other, last_column = g.kept;
          vectors(row, g.kept) = static_cast<R>(last);
          vectors(row, g.dropped) = static_cast<R>(g.c * other - g.s * kept[e]);
        }
      }
    });
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
