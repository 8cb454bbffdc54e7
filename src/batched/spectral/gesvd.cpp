// The batched gesvd and gelsd.
//
// As in the dense SVD, A = U S W^T with W = VH^T, so that transposing a wide matrix only trades U and W.
#include <batched/conformity.hpp>
#include <batched/spectral/stages.hpp>
#include <batched/temporaries.hpp>
#include <dense/svd/bounds.hpp>
#include <gabbro/detail/entries/batched_spectral.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <gabbro/detail/small_working.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct Svds {
  using Scalar = T;
  static constexpr bool is_svd = true;
  Batch<const T> a;
  Batch<Real<T>> s;
  Batch<T> u, w;  ///< One that is not wanted has no matrices.
  Matrix<int> infos;
  StorageLayout layout = layout_for(a, u.count > 0 ? u.first.cols : 0, w.count > 0 ? w.first.cols : 0);

  static StorageLayout layout_for(const Batch<const T>& all, Index u_cols, Index w_cols) {
    const Index m = max(all.first.rows, all.first.cols), n = min(all.first.rows, all.first.cols);
    const bool is_wide = all.first.rows < all.first.cols;
    // Where sizes vary, either side may turn out to be the longer one.
    const Index left = all.varies ? max(u_cols, w_cols) : is_wide ? w_cols : u_cols;
    const Index right = all.varies ? left : is_wide ? u_cols : w_cols;
    return {static_cast<int>(m), static_cast<int>(n), static_cast<int>(left), static_cast<int>(min(right, n)),
            true};
  }

  struct Problem {
    bool exists;
    Matrix<const T> a;
    Matrix<Real<T>> values;
    Matrix<T> left, right;
    int m, n, left_cols, right_cols;

    template <class Threads>
    GABBRO_KERNEL unsigned load(const Threads& threads, const Storage<T>& own) const {
      const auto& copy = own.left.reflectors;
      for_each_like(threads, a, m, n,
                    [&](int i, int j) { copy_element(threads, copy.address(i, j), a.address(i, j)); });
      finish_copies(threads);
      unsigned largest = 0;
      for_each_in(threads, 0, m, 0, n, 32,
                  [&](int i, int j) { largest = max(largest, magnitude_of(copy(i, j))); });
      return largest;
    }

    template <class Threads>
    GABBRO_KERNEL void scale(const Threads& threads, const Storage<T>& own, const Scale<Real<T>>& by,
                             int rows, int cols) const {
      const auto& copy = own.left.reflectors;
      for_each_in(threads, 0, rows, 0, cols, 32, [&](int i, int j) { copy(i, j) = by(copy(i, j)); });
    }

    template <class Threads, class Place>
    GABBRO_KERNEL void write(const Threads& threads, const Storage<T>& own, const Real<T>* d,
                             const Place& place) const {
      for_each_like(threads, left, m, left_cols,
                    [&](int i, int j) { left(i, place(j)) = own.left.vectors(i, j); });
      for_each_like(threads, right, n, right_cols, [&](int i, int j) {
        right(i, place(j)) = own.right.vectors(i, j) * std::copysign(Real<T>(1), d[j]);
      });
    }
  };

  GABBRO_KERNEL Problem operator[](Index b) const {
    if (b >= a.count || a.skips(b)) return {};
    auto own = a[b];
    auto left = u.count > 0 ? u[b] : Matrix<T>(), right = w.count > 0 ? w[b] : Matrix<T>();
    if (own.rows < own.cols) {
      const auto former = left;
      own = own.transposed(), left = right, right = former;
    }
    const auto m = static_cast<int>(own.rows), n = static_cast<int>(own.cols);
    return {true,
            own,
            s[b],
            left,
            right,
            m,
            n,
            min(static_cast<int>(left.cols), m),
            min(static_cast<int>(right.cols), n)};
  }

  bool go_one_by_one() const {
    return SmallTuning::prefers_one_by_one(layout.n, layout.m) && are_plain(a, s, u, w);
  }

  Index workspace(const Context& context) const {
    return go_one_by_one() ? gesvd_workspace(context, a.first, u.count > 0 ? u.first.cols : 0,
                                             w.count > 0 ? w.first.cols : 0)
                           : SpectralPlan<T>(context, layout, a.count).workspace();
  }

  void solve(const Context& context) const {
    if (!go_one_by_one()) return solve_problems(context, *this);
    for (Index b = 0; b < a.count; ++b) {
      gesvd(context, a.uniform(b), s.uniform(b), u.count > 0 ? u.uniform(b) : Matrix<T>(),
            w.count > 0 ? w.uniform(b).transposed() : Matrix<T>(), infos.address(b, 0));
    }
  }
};

/// sum += conj(x) y. Left to itself, a compiler fuses the operations in its loop for some strides and not for
/// others, and the stride of an interleaved batch is its count.
template <class T>
GABBRO_KERNEL void add_conjugate_product(T& sum, const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    sum = T(std::fma(x.imag(), y.imag(), std::fma(x.real(), y.real(), sum.real())),
            std::fma(-x.imag(), y.real(), std::fma(x.real(), y.imag(), sum.imag())));
  } else {
    sum = std::fma(x, y, sum);
  }
}

/// X = conj(W) S^+ U^H B, where C has room for the product in the middle.
template <class T>
void apply_pseudoinverse(const Context& context, const Svds<T>& svd, const Batch<T>& b, const Batch<T>& c,
                         double rcond, const Matrix<int>& ranks) {
  using R = Real<T>;
  const char* label = "gabbro::batched::gelsd";
  const auto a = svd.a.skipping(svd.infos);
  const auto s = svd.s;
  const auto u = svd.u, w = svd.w;
  for_each_element(
      label, context, Batch<int>{{nullptr, 1, 1, 1, 1}, a.count, 1},
      GABBRO_LAMBDA(Index e, Index /*i*/, Index /*j*/) {
        const auto own = a[e];
        const double share =
            rcond >= 0 ? rcond : static_cast<double>(max(own.rows, own.cols)) * 2 * small::roundoff<R>;
        int rank = 0;
        while (rank < min(own.rows, own.cols) && s[e](rank, 0) > share * s[e](0, 0)) ++rank;
        if (!a.skips(e) || a.infos[e] > 0) ranks(e, 0) = rank;
      });
  for_each_element(
      label, context, c, GABBRO_LAMBDA(Index e, Index k, Index j) {
        const auto sides = b[e], vectors = u.uniform(e);
        if (a.skips(e) || k >= ranks(e, 0) || j >= sides.cols) return;
        T sum = 0;
        for (Index i = 0, m = a[e].rows; i < m; ++i) add_conjugate_product(sum, vectors(i, k), sides(i, j));
        c.uniform(e)(k, j) = sum / s[e](k, 0);
      });
  for_each_element(
      label, context, b, GABBRO_LAMBDA(Index e, Index i, Index j) {
        const auto sides = b[e], vectors = w.uniform(e), middle = c.uniform(e);
        if (i >= a[e].cols || j >= sides.cols) return;
        T sum = 0;
        for (int k = 0, rank = ranks(e, 0); k < rank; ++k)
          add_conjugate_product(sum, vectors(i, k), middle(k, j));
        sides(i, j) = sum;
      });
}

}  // namespace

template <class Space, class T>
void BatchedSpectral<Space, T>::gesvd(const Context& context, Batch<const T> a, Values s, Batch<T> u,
                                      Batch<T> vh, Matrix<int> infos) {
  const char* routine = "batched::gesvd";
  if (u.first.empty()) u = {};
  if (vh.first.empty()) vh = {};
  Conformity check(routine, context, infos);
  check("As", a, Need::any(), Need::any())("ss", s, Need::at_least(Need::Min), Need::one());
  const auto argument = [](const char* name, const auto& x) { return Argument(name, x.first, false); };
  check_svd(routine, argument("As", a), argument("ss", s), argument("Us", u), argument("VHs", vh));
  auto w = vh.transposed();
  if (!u.first.empty()) check("Us", u, Need::at_least(Need::M), Need::at_least(Need::Min));
  if (!w.first.empty()) check("VHs", w, Need::at_least(Need::N), Need::at_least(Need::Min));
  check.screen_for(a);
  Svds<T>{a, s, u, w, infos}.solve(context);
}

template <class Space, class T>
void BatchedSpectral<Space, T>::gelsd(const Context& context, Batch<const T> a, Batch<T> b, Values s,
                                      double rcond, Matrix<int> ranks, Matrix<int> infos) {
  const char* routine = "batched::gelsd";
  check_rcond(routine, rcond);
  check_entries(routine, Argument("ranks", ranks), a.count);
  Conformity(routine, context, infos)("As", a, Need::any(), Need::any())(
      "Bs", b, Need::at_least(Need::Max), Need::any())("ss", s, Need::at_least(Need::Min), Need::one())
      .also({"ranks", ranks})
      .screen_for(a);
  if (a.count == 0) return;

  const Index m = a.first.rows, n = a.first.cols, k = min(m, n), sides = b.first.cols;
  const Index part = part_of(context, a.count, (m + n + sides) * k * static_cast<Index>(sizeof(T)));
  const auto svds = [&](Index first, const Batch<T>& u, const Batch<T>& w) {
    return Svds<T>{a.slice(first, part), s.slice(first, part), u, w, infos.block(first, 0, part, 1)};
  };
  const Batch<T> thin{{nullptr, 0, k, 1, 0}, part, 0};
  context.reserve(batch_bytes<T>(m, k, part) + batch_bytes<T>(n, k, part) +
                  max(svds(0, thin, thin).workspace(context), batch_bytes<T>(k, sides, part)));
  for (Index first = 0; first < a.count; first += part) {
    Workspace workspace(context);
    const Index count = min(part, a.count - first);
    const auto u = take_batch<T>(workspace, m, k, count);
    const auto svd = svds(first, u, take_batch<T>(workspace, n, k, count));
    svd.solve(context);
    apply_pseudoinverse(context, svd, b.slice(first, part), take_batch<T>(workspace, k, sides, count), rcond,
                        ranks.from(first, 0));
  }
}

template void BatchedSpectral<Exec, Scalar>::gesvd(const Context&, Batch<const Scalar>, Values, Batch<Scalar>,
                                                   Batch<Scalar>, Matrix<int>);
template void BatchedSpectral<Exec, Scalar>::gelsd(const Context&, Batch<const Scalar>, Batch<Scalar>, Values,
                                                   double, Matrix<int>, Matrix<int>);

}  // namespace gabbro::detail
