// Running the QR iteration, and applying its rotations to the vectors. They are real, so a complex column
// counts as a real one of twice its length.
#pragma once

#include <batched/spectral/qr_iteration.hpp>
#include <batched/spectral/whole_team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// One side's vectors, which have no rows if they are not wanted, and the rotations that wait for them.
template <class R>
struct Rotated {
  R* data;
  int rows;
  Index ld;
  R* table;

  template <class T>
  GABBRO_KERNEL static Rotated of(const Factor<T>& factor, int rows) {
    constexpr int parts = is_complex<T> ? 2 : 1;
    return {reinterpret_cast<R*>(factor.vectors.data), parts * rows, parts * factor.vectors.col_stride,
            factor.rotations};
  }
};

/// `carry` is an element of a rotation's first column, and x one of its second. Returns the first, which is
/// finished, and carries the second on to the next rotation.
template <class R>
GABBRO_KERNEL R rotate_and_carry(const Givens<R>& g, R& carry, R x) {
  const R finished = std::fma(g.s, x, g.c * carry);
  carry = std::fma(-g.s, carry, g.c * x);
  return finished;
}

/// An iteration, and the vectors that it rotates.
template <class Iteration, class R>
struct Iterate {
  Iteration iteration;
  Rotated<R> left, right;
};

/// The host applies each rotation at once. It takes turns with several matrices, since each step waits for a
/// root.
template <class Iteration, class R, int Count>
GABBRO_KERNEL void iterate(const OneLane& /*thread*/, Iterate<Iteration, R> (&all)[Count]) {
  const auto apply_to = [](const Rotated<R>& z) {
    return [&z](int k, const Givens<R> g) {
      const Index ld = z.ld;
      for (R *x = z.data + k * ld, *const end = x + z.rows; x < end; x += cell_rows<R>) {
        const auto first = cell_at(x), second = cell_at(x + ld);
        auto finished = first * g.c, carry = second * g.c;
        multiply_subtract(finished, second, R(-g.s)), multiply_subtract(carry, first, g.s);
        store(finished, x), store(carry, x + ld);
      }
    };
  };
  for (bool is_active = true; is_active;) {
    is_active = false;
    GABBRO_UNROLL_ON_GPU  // Copies of the step might round differently.
    for (auto& one : all) is_active |= one.iteration.advance(apply_to(one.left), apply_to(one.right));
  }
}

/// In scratch, one lane makes a sweep, and then each takes it along its rows.
template <int Lanes, class Iteration, class R>
GABBRO_KERNEL void iterate(const LanesOfTeam<Lanes>& group, Iterate<Iteration, R> (&all)[1]) {
  Iteration& iteration = all[0].iteration;
  const Rotated<R> left = all[0].left, right = all[0].right;
  const auto record_for = [](const Rotated<R>& z) {
    return [z](int k, const Givens<R>& g) {
      if (z.rows > 0) z.table[2 * k] = g.c, z.table[2 * k + 1] = g.s;
    };
  };
  // Two rows at a time share the reads of the table, and each hides the other's latency.
  const auto apply_to = [&](const Rotated<R>& z) {
    const auto ld = static_cast<int>(z.ld);
    GABBRO_KEEP_LOOP
    for (int i = group.rank; i < z.rows; i += 2 * group.size) {
      const bool has_two = i + group.size < z.rows;
      const int apart = has_two ? group.size : 0;
      R* x = z.data + i + iteration.first * ld;
      R carry[2] = {x[0], x[apart]};
      GABBRO_KEEP_LOOP
      for (int k = iteration.first; k < iteration.last; ++k, x += ld) {
        const Givens<R> g{z.table[2 * k], z.table[2 * k + 1]};
        const R next[2] = {x[ld], x[ld + apart]};
        x[0] = rotate_and_carry(g, carry[0], next[0]);
        if (has_two) x[apart] = rotate_and_carry(g, carry[1], next[1]);
      }
      x[0] = carry[0];
      if (has_two) x[apart] = carry[1];
    }
  };
  for (bool is_active = iteration.find_block(); group.team_maximum(is_active) != 0;
       is_active = iteration.find_block()) {
    group.barrier();
    if (is_active) group.once([&] { iteration.sweep(record_for(left), record_for(right)); });
    group.barrier();
    if (is_active) apply_to(left), apply_to(right);
  }
  group.barrier();
}

/// In global memory, several sweeps share a pass over the vectors. Each follows the one before it by a
/// column, so that a thread holds one element of its row for each (Van Zee, van de Geijn and Quintana-Orti,
/// 2014).
template <class R>
struct FusedSweeps {
  static constexpr int sweeps = max(SmallTuning::fused_sweeps, 1), staged_steps = 32, together = 8;
  Givens<R> table[staged_steps][sweeps];
  int first, last;  ///< the columns that the sweeps touch
  int unconverged;

  template <class Threads, class Iteration>
  GABBRO_KERNEL void iterate(const Threads& threads, Iteration& iteration, const Rotated<R>& left,
                             const Rotated<R>& right) {
    while (iteration.last > 0) {
      clear(threads, left, iteration.last), clear(threads, right, iteration.last);
      threads.barrier();
      if (scattered_rank(threads.member, threads.size) == 0) {
        int low = INT_MAX, high = 0;
        for (int sweep = 0; sweep < sweeps && iteration.find_block(); ++sweep) {
          iteration.sweep(record_for(left, sweep), record_for(right, sweep));
          low = min(low, iteration.first), high = max(high, iteration.last);
        }
        first = low, last = high, unconverged = iteration.last;
      }
      threads.barrier();
      const int low = first, high = last;
      iteration.last = unconverged;
      if (low > high) break;
      apply(threads, left, low, high), apply(threads, right, low, high);
      threads.barrier();
    }
  }

 private:
  GABBRO_KERNEL static Givens<R>* table_of(const Rotated<R>& z) {
    return reinterpret_cast<Givens<R>*>(z.table);
  }

  GABBRO_KERNEL static auto record_for(const Rotated<R>& z, int sweep) {
    return [is_wanted = z.rows > 0, column = table_of(z) + (sweep + 1) * sweeps + sweep](int k,
                                                                                         const Givens<R>& g) {
      if (is_wanted) backend::as_global(column)[Index{k} * sweeps] = g;
    };
  }

  template <class Threads>
  GABBRO_KERNEL static void clear(const Threads& threads, const Rotated<R>& z, int high) {
    threads.each(0, z.rows > 0 ? (high + sweeps + staged_steps) * sweeps : 0, [&](int e) {
      table_of(z)[e] = {1, 0};
    });
  }

  /// Step t takes in column t, and finishes column t - sweeps.
  template <class Threads>
  GABBRO_KERNEL void apply(const Threads& threads, const Rotated<R>& z, int low, int high) {
    for (int top = 0; top < z.rows; top += threads.size) {
      R* const row = backend::as_global(z.data) + top + threads.rank;
      const int end = top + threads.rank < z.rows ? high + 1 : 0;
      R carry[sweeps] = {}, next[together];
      const auto read_from = [&](int t) {
        const R* element = row + t * z.ld;
        GABBRO_UNROLL
        for (int e = 0; e < together; ++e, element += z.ld) next[e] = t + e < end ? *element : 0;
      };
      read_from(low);
      for (int start = low; start <= high + sweeps; start += staged_steps) {
        threads.barrier();
        threads.each(0, staged_steps * sweeps, [&](int e) {
          backend::copy_async<2>(&table[e / sweeps][e % sweeps].c, &table_of(z)[Index{start} * sweeps + e].c,
                                 true);
        });
        finish_copies(threads);
        GABBRO_KEEP_LOOP
        for (int t = start; end > 0 && t < min(start + staged_steps, end + sweeps); t += together) {
          R x[together];
          GABBRO_UNROLL
          for (int e = 0; e < together; ++e) x[e] = next[e];
          read_from(t + together);
          // The rotations of one antidiagonal do not wait for each other.
          GABBRO_UNROLL
          for (int diagonal = 0; diagonal < sweeps + together - 1; ++diagonal) {
            GABBRO_UNROLL
            for (int e = 0; e < together; ++e) {
              if (const int s = diagonal - e; s >= 0 && s < sweeps)
                x[e] = rotate_and_carry(table[t - start + e][s], carry[s], x[e]);
            }
          }
          R* element = row + (t - sweeps) * z.ld;
          GABBRO_UNROLL
          for (int e = 0; e < together; ++e, element += z.ld) {
            if (t + e - sweeps >= low && t + e - sweeps < end) *element = x[e];
          }
        }
      }
    }
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
