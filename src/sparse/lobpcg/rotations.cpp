// Jacobi's method, by one team (Brent and Luk, 1985). Each round of a tournament pairs off the indices, and
// rotates all pairs at once.
//
// heevd cannot take its place, because a huge entry of A makes LOBPCG's small problem graded, and Jacobi's
// method then keeps the digits of the small eigenvalues, where heevd is accurate only relative to the norm.
#include <sparse/lobpcg/rotations.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Of columns p and q: (x, y) := (c x - conj(s) y, s x + c y).
template <class T>
struct Rotation {
  T s;
  Real<T> c;
  int p, q;

  GABBRO_KERNEL void turn(T& x, T& y, bool are_rows) const {
    const T sine = conjugate_if(are_rows, s), old_x = x;
    x = c * x - conjugate(sine) * y, y = sine * old_x + c * y;
  }
};

template <class T>
struct Diagonalize {
  using R = Real<T>;
  static constexpr int threads = Plain::threads, resident = 1, max_sweeps = 40;
  static constexpr R eps = std::numeric_limits<R>::epsilon();

  Matrix<T> a, vectors, z;
  R* values;
  Rotation<T>* rotations;
  int* last_busy_sweep;
  bool rises;

  /// Shares f(i, j) among the team, and is a barrier.
  template <class F>
  GABBRO_KERNEL static void share(const Member& member, Index rows, Index cols, const F& f) {
    for (auto e = static_cast<unsigned>(member.team_rank()); e < rows * cols; e += threads)
      f(static_cast<int>(e % static_cast<unsigned>(rows)), static_cast<int>(e / static_cast<unsigned>(rows)));
    backend::barrier(member);
  }

  /// The one that zeroes a(p, q), or none.
  GABBRO_KERNEL Rotation<T> rotation(int p, int q) const {
    if (max(p, q) >= a.rows) return {T(0), 1, 0, 0};
    const T off = a(p, q) / R(2) + conjugate(a(q, p)) / R(2);
    const R size = modulus(off), first = real_part(a(p, p)), second = real_part(a(q, q));
    if (!(size > eps * std::sqrt(std::fabs(first)) * std::sqrt(std::fabs(second)))) return {T(0), 1, 0, 0};
    const R tau = (second - first) / size / 2;
    const R t = (tau < 0 ? -1 : 1) / (std::fabs(tau) + std::hypot(R(1), tau)), c = 1 / std::sqrt(1 + t * t);
    return {off / size * (t * c), c, p, q};
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int n = static_cast<int>(a.rows), pairs = (n + 1) / 2, rounds = 2 * pairs - 1;
    if (member.team_rank() == 0) *last_busy_sweep = -1;
    share(member, n, n, [&](int i, int j) { vectors(i, j) = i == j ? 1 : 0; });

    for (int sweep = 0; sweep < max_sweeps && *last_busy_sweep >= sweep - 1; ++sweep) {
      for (int round = 0; round < rounds; ++round) {
        share(member, pairs, 1, [&](int k, int /*j*/) {
          rotations[k] = rotation((round + k) % rounds, k == 0 ? rounds : (round + rounds - k) % rounds);
          if (rotations[k].p != rotations[k].q) *last_busy_sweep = sweep;
        });
        share(member, n, pairs, [&](int i, int k) {
          const Rotation<T> r = rotations[k];
          if (r.p != r.q)
            r.turn(a(i, r.p), a(i, r.q), false), r.turn(vectors(i, r.p), vectors(i, r.q), false);
        });
        share(member, pairs, n, [&](int k, int j) {
          const Rotation<T> r = rotations[k];
          if (r.p == r.q) return;
          r.turn(a(r.p, j), a(r.q, j), true);
          if (j == r.p || j == r.q) a(r.p + r.q - j, j) = 0;
        });
      }
    }

    share(member, n, 1, [&](int j, int /*one*/) {
      const auto key = [&](int k) {
        return is_finite(a(k, k)) ? (rises ? 1 : -1) * real_part(a(k, k)) : R(HUGE_VAL);
      };
      int place = 0;
      for (int k = 0; k < n; ++k) place += key(k) < key(j) || (key(k) == key(j) && k < j) ? 1 : 0;
      values[place] = real_part(a(j, j));
      for (int i = 0; i < n; ++i) z(i, place) = vectors(i, j);
    });
  }
};

}  // namespace

template <class T>
void diagonalize(const Context& context, const Matrix<T>& a, bool rises, Real<T>* values,
                 const Matrix<T>& z) {
  Workspace workspace(context);
  const Diagonalize<T> kernel{
      a,      workspace.matrix<T>(a.rows, a.rows),           z,
      values, workspace.matrix<Rotation<T>>(a.rows, 1).data, workspace.matrix<int>(1, 1).data,
      rises};
  launch<Diagonalize<T>, void>("gabbro::sparse::diagonalize", context, 1, kernel);
}

template void diagonalize(const Context&, const Matrix<Scalar>&, bool, Real<Scalar>*, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
