// Each operand is written as a head of 11 bits and a tail (Ootomo and Yokota, 2022). One GEMM of three times
// the depth then sums all their products but that of the tails.
#include <cstring>
#include <dense/blas/split.hpp>
#include <dense/bounds.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
constexpr bool can_split = sizeof(Real<T>) == 4 && Tuning::split_depth > 0 && backend::VendorBlas::exists;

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
  int teams_down = static_cast<int>(ceil_div(a.rows, threads* each));

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index row = member.league_rank() % teams_down * Index{threads} * each + member.team_rank();
    const Index col = member.league_rank() / teams_down;
    T x[each];
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) x[e] = a(min(row + Index{e} * threads, a.rows - 1), col);
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) {
      const Index i = row + Index{e} * threads;
      const T head = head_of(x[e]);
      for (int part = 0; part < 3 && i < a.rows; ++part)
        first.address(i, col)[part * apart] = part == with_tails ? x[e] - head : head;
    }
  }
};

/// A's three parts, side by side at the start of `buffer`.
template <class T>
Matrix<const T> split(const Context& context, const Matrix<const T>& a, const Matrix<T>& buffer,
                      int with_tails) {
  const bool turns = !buffer.by_columns();
  const Split<T> kernel{turns ? a.transposed() : a, turns ? buffer.transposed() : buffer,
                        a.cols * buffer.col_stride, with_tails};
  launch<Split<T>, void>("gabbro::gemm::split", context, kernel.teams_down * kernel.a.cols, kernel);
  const auto parts = buffer.first_cols(3 * a.cols).as_input();
  return a.conjugated ? parts.conjugate() : parts;
}

}  // namespace

template <class T>
Index split_workspace(Index m, Index n) {
  if (!can_split<T> || min(m, n) < Tuning::split_depth / 4) return 0;
  return matrix_bytes<T>(m, 3 * Tuning::split_depth) + matrix_bytes<T>(n, 3 * Tuning::split_depth);
}

template <class T>
bool multiply_split([[maybe_unused]] const Context& context, [[maybe_unused]] T alpha,
                    [[maybe_unused]] const Matrix<const T>& a, [[maybe_unused]] const Matrix<const T>& b,
                    [[maybe_unused]] T beta, [[maybe_unused]] const Matrix<T>& c) {
  if constexpr (can_split<T>) {
    if (min(min(c.rows, c.cols), a.cols) < Tuning::split_depth / 4) return false;
    Workspace workspace(context);
    const Index depth = min(a.cols, Tuning::split_depth);
    const auto buffer_for = [&](const Matrix<const T>& x) {
      return x.by_columns() ? workspace.matrix<T>(x.rows, 3 * depth)
                            : workspace.matrix<T>(3 * depth, x.rows).transposed();
    };
    const auto left = buffer_for(a), right = buffer_for(b.transposed());
    bool is_taken = true;
    // Matrix units cut their sums off instead of rounding them, so the small terms go first.
    for (Index k = 0; k < a.cols && is_taken; k += depth) {
      const auto x = split(context, a.block(0, k, c.rows, depth), left, 0);
      const auto y = split(context, b.transposed().block(0, k, c.cols, depth), right, 1);
      const auto call = as_blas_gemm(alpha, x, y.transposed(), k == 0 ? beta : T(1), c);
      is_taken =
          call && context.state().vendor_blas.gemm(context.exec, *call, true);  // Only the first can fail.
    }
    return is_taken;
  } else {
    return false;
  }
}

template Index split_workspace<Scalar>(Index, Index);
template bool multiply_split(const Context&, Scalar, const Matrix<const Scalar>&, const Matrix<const Scalar>&,
                             Scalar, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
