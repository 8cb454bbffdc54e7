#include <blas/split.hpp>
#include <core/workspace.hpp>
#include <cstring>
#include <tile/team.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Rounds to TF32, which lacks the last 13 bits of a float.
template <class T>
GABBRO_KERNEL T head_of(const T& x) {
  if constexpr (is_complex<T>) {
    return {head_of(x.real()), head_of(x.imag())};
  } else {
    unsigned bits;
    memcpy(&bits, &x, sizeof(bits));
    bits = (bits + (1U << 12)) >> 13 << 13;
    T head;
    memcpy(&head, &bits, sizeof(head));
    return head;
  }
}

/// Writes three matrices that are `apart` elements apart: A's heads, except that one gets what they lack.
template <class T>
struct Split {
  static constexpr int threads = Plain::threads, resident = 4, each = 4;
  Matrix<const T> a;
  Matrix<T> first;
  Index apart;
  int with_tails;
  int teams_down = static_cast<int>(pieces(a.rows, threads* each));

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index row = member.league_rank() % teams_down * Index{threads} * each + member.team_rank();
    const Index col = member.league_rank() / teams_down;
    T x[each];
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) x[e] = a(least(row + Index{e} * threads, a.rows - 1), col);
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) {
      const Index i = row + Index{e} * threads;
      const T head = head_of(x[e]);
      for (int part = 0; part < 3 && i < a.rows; ++part)
        first.address(i, col)[part * apart] = part == with_tails ? x[e] - head : head;
    }
  }
};

/// A's three parts, side by side at the start of `room`.
template <class T>
Matrix<const T> split(const Exec& exec, const Matrix<const T>& a, const Matrix<T>& room, int with_tails) {
  const bool turns = !room.by_columns();
  const Split<T> kernel{turns ? a.transposed() : a, turns ? room.transposed() : room,
                        a.cols * room.col_stride, with_tails};
  launch<Split<T>, void>("gabbro::gemm::split", exec, kernel.teams_down * kernel.a.cols, kernel);
  const auto parts = room.first_cols(3 * a.cols).as_input();
  return a.conjugated ? parts.conjugate() : parts;
}

}  // namespace

template <class T>
bool multiply_split([[maybe_unused]] const Exec& exec, [[maybe_unused]] T alpha,
                    [[maybe_unused]] const Matrix<const T>& a, [[maybe_unused]] const Matrix<const T>& b,
                    [[maybe_unused]] T beta, [[maybe_unused]] const Matrix<T>& c) {
  if constexpr (sizeof(Real<T>) == 4 && Tuning::split_depth > 0 && backend::VendorBlas::exists) {
    if (least(least(c.rows, c.cols), a.cols) < Tuning::split_depth / 4) return false;
    Workspace workspace(exec);
    const Index depth = least(a.cols, Tuning::split_depth);
    const auto room_for = [&](const Matrix<const T>& x) {
      return x.by_columns() ? workspace.matrix<T>(x.rows, 3 * depth)
                            : workspace.matrix<T>(3 * depth, x.rows).transposed();
    };
    const auto left = room_for(a), right = room_for(b.transposed());
    auto& vendor = workspace.vendor_blas();
    bool is_taken = true;
    vendor.allows_tensor_float = true;
    // Matrix units cut their sums off instead of rounding them, so the small terms go first.
    for (Index k = 0; k < a.cols && is_taken; k += depth) {
      const auto x = split(exec, a.block(0, k, c.rows, depth), left, 0);
      const auto y = split(exec, b.transposed().block(0, k, c.cols, depth), right, 1);
      const auto call = as_blas_gemm(alpha, x, y.transposed(), k == 0 ? beta : T(1), c);
      is_taken = call && vendor.gemm(exec, *call);  // which only the first can fail to be
    }
    vendor.allows_tensor_float = false;
    return is_taken;
  } else {
    return false;
  }
}

template bool multiply_split(const Exec&, Scalar, const Matrix<const Scalar>&, const Matrix<const Scalar>&,
                             Scalar, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
