// The batched heevd and hegvd.
#include <batched/conformity.hpp>
#include <batched/spectral/stages.hpp>
#include <batched/temporaries.hpp>
#include <gabbro/detail/entries/batched_spectral.hpp>
#include <gabbro/detail/entries/eig.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct Eigenproblems {
  using Scalar = T;
  static constexpr bool is_svd = false;
  Batch<T> a;
  bool is_upper;
  Batch<Real<T>> w;
  Matrix<int> infos;
  StorageLayout layout;

  struct Problem {
    bool exists, is_upper;
    Matrix<T> a;
    Matrix<Real<T>> values;
    int m, n, left_cols, right_cols;

    /// Copies the triangle as a lower one, and returns this thread's largest magnitude.
    template <class Threads>
    GABBRO_KERNEL unsigned load(const Threads& threads, const Storage<T>& own) const {
      const auto lower = is_upper ? a.transposed() : a, h = own.left.reflectors.from(0, 1);
      for_each_like(threads, lower, n, n, [&](int i, int j) {
        if (i >= j) copy_element(threads, h.address(i, j), lower.address(i, j));
      });
      finish_copies(threads);
      unsigned largest = 0;
      for_each_in(threads, 0, n, 0, n, 32, [&](int i, int j) {
        if (i >= j) largest = max(largest, magnitude_of(i == j ? T(real_part(h(i, j))) : h(i, j)));
      });
      return largest;
    }

    template <class Threads>
    GABBRO_KERNEL void scale(const Threads& threads, const Storage<T>& own, const Scale<Real<T>>& by,
                             int /*rows*/, int order) const {
      const auto h = own.left.reflectors.from(0, 1);
      for_each_in(threads, 0, order, 0, order, 32, [&](int i, int j) {
        if (i < j) return;
        const T x = by(i == j ? T(real_part(h(i, j))) : conjugate_if(is_upper, h(i, j)));
        if constexpr (!is_whole_team<Threads>) h(j, i) = conjugate(x);
        h(i, j) = x;
      });
    }

    template <class Threads, class Place>
    GABBRO_KERNEL void write(const Threads& threads, const Storage<T>& own, const Real<T>* /*d*/,
                             const Place& place) const {
      for_each_like(threads, a, left_cols, left_cols,
                    [&](int i, int j) { a(i, place(j)) = own.left.vectors(i, j); });
    }
  };

  GABBRO_KERNEL Problem operator[](Index b) const {
    if (b >= a.count || a.skips(b)) return {};
    const auto own = a[b];
    const auto n = static_cast<int>(own.rows);
    return {true, is_upper, own, w[b], n, n, layout.left_cols > 0 ? n : 0, 0};
  }
};

StorageLayout eigen_layout(Job job, Index order) {
  const auto n = static_cast<int>(order);
  return {n, n, job == Job::Vectors ? n : 0, 0, false};
}

template <class T>
void solve_eigenproblems(const Context& context, Job job, Uplo uplo, const Batch<T>& a,
                         const Batch<Real<T>>& w, const Matrix<int>& infos) {
  solve_problems(context,
                 Eigenproblems<T>{a, uplo == Uplo::Upper, w, infos, eigen_layout(job, a.first.rows)});
}

/// Returns false, and does nothing, unless the dense solver suits. Without an itype, B is not used.
template <class T>
bool solve_one_by_one(const Context& context, int itype, Job job, Uplo uplo, const Batch<T>& a,
                      const Batch<T>& b, const Batch<Real<T>>& w, const Matrix<int>& infos) {
  if (!SmallTuning::prefers_one_by_one(a.first.rows, a.first.rows) || !are_plain(a, b, w)) return false;
  for (Index e = 0; e < a.count; ++e) {
    const auto factor = itype == 0 ? Matrix<T>() : b.uniform(e);
    heevdx(context, job, Range::all(),
           Eigenproblem<T>{uplo, a.uniform(e).as_input(), itype, factor.as_input(), factor}, w.uniform(e),
           a.uniform(e), infos.address(e, 0));
  }
  return true;
}

/// Some pairs, and the copies that they are solved in. Those are padded to the bound, so that the products
/// and solves see one size.
template <class T>
struct Pairs {
  Batch<T> a, b;
  bool is_upper;
  Batch<Real<T>> w;
  Matrix<int> infos;
  Batch<T> c, l, spare;
  Matrix<int> failures;  ///< potrf's infos

  /// Where the triangle has element (i, j) of the lower one, or its conjugate.
  GABBRO_KERNEL T& stored(const Batch<T>& x, Index e, Index i, Index j) const {
    return is_upper ? x[e](j, i) : x[e](i, j);
  }
};

/// C := L^-1 A L^-H or L^H A L, where B = L L^H. Then its eigenpairs, and x = L^-H y or L y.
template <class T>
void solve_pairs(const Context& context, int itype, Job job, const Pairs<T>& p) {
  const char* label = "gabbro::batched::hegvd";
  const auto l = p.l.as_input();
  for_each_element(
      label, context, p.c, GABBRO_LAMBDA(Index e, Index i, Index j) {
        const bool is_inside = max(i, j) < p.a[e].rows;
        const auto element = [&](const Batch<T>& x) {
          const T given = p.stored(x, e, max(i, j), min(i, j));
          return i == j ? T(real_part(given)) : conjugate_if(p.is_upper == (i > j), given);
        };
        // An Inf in B would pass potrf, and so makes C NaN.
        p.c.uniform(e)(i, j) = is_inside ? element(p.a) + T(0) * element(p.b) : T(0);
        p.l.uniform(e)(i, j) = is_inside && i >= j ? element(p.b) : T(i == j ? 1 : 0);
      });
  Batched<Exec, T>::posv("batched::hegvd", context, Uplo::Lower, p.l, {}, p.failures);
  for_each_element(
      label, context, p.c, GABBRO_LAMBDA(Index e, Index i, Index j) {
        const auto n = static_cast<int>(p.a[e].rows);
        const int failure = p.failures(e, 0) <= n ? p.failures(e, 0) : 0;
        if (i == 0 && j == 0 && !p.a.skips(e)) p.infos(e, 0) = failure > 0 ? n + failure : 0;
        if (i >= n || i < j) return;
        p.stored(p.b, e, i, j) = conjugate_if(p.is_upper, p.l.uniform(e)(i, j));
        if (failure > 0 && j == 0) p.w[e](i, 0) = not_a_number<Real<T>>();
      });

  if (itype == 1) {
    solve_any(context, Solve<T>{1, {false, false, false, false}}, l, p.c);
    solve_any(context, Solve<T>{1, {false, false, true, false}}, l, p.c.transposed());
  } else {
    multiply_any(context, Part::All, T(1), p.c.as_input(), l, T(0), p.spare);
    multiply_any(context, Part::All, T(1), l.with(Op::ConjTrans), p.spare.as_input(), T(0), p.c);
  }
  solve_eigenproblems(context, job, Uplo::Lower, sized_like(p.a, p.c).skipping(p.infos), p.w, p.infos);
  if (job == Job::Values) return;

  itype == 3 ? multiply_any(context, Part::All, T(1), l, p.c.as_input(), T(0), p.spare)
             : solve_any(context, Solve<T>{1, {true, true, true, false}}, l, p.c);
  const auto x = itype == 3 ? p.spare : p.c, solved = p.a.skipping(p.infos);
  for_each_element(
      label, context, p.c, GABBRO_LAMBDA(Index e, Index i, Index j) {
        if (max(i, j) < solved[e].rows) solved[e](i, j) = x.uniform(e)(i, j);
      });
}

void check_options(const char* routine, Job job, Uplo uplo, const Argument& a) {
  check_option(routine, "job", static_cast<int>(job), static_cast<int>(Job::Vectors));
  check_triangle(routine, uplo, a);
}

}  // namespace

template <class Space, class T>
void BatchedSpectral<Space, T>::heevd(const Context& context, Job job, Uplo uplo, Batch<T> a, Values w,
                                      Matrix<int> infos) {
  const char* routine = "batched::heevd";
  check_options(routine, job, uplo, Operand<T>{"As", a, "nn"}.argument());
  Conformity(routine, context, infos)("As", a, Need::any(), Need::exactly(Need::M),
                                      job == Job::Vectors ? Band() : Band::of(uplo))(
      "ws", w, Need::at_least(Need::M), Need::one())
      .screen_for(a);
  if (!solve_one_by_one(context, 0, job, uplo, a, a, w, infos))
    solve_eigenproblems(context, job, uplo, a, w, infos);
}

template <class Space, class T>
void BatchedSpectral<Space, T>::hegvd(const Context& context, int itype, Job job, Uplo uplo, Batch<T> a,
                                      Batch<T> b, Values w, Matrix<int> infos) {
  const char* routine = "batched::hegvd";
  check_itype(routine, itype);
  check_options(routine, job, uplo, Operand<T>{"As", a, "nn"}.argument());
  const auto square = Need::exactly(Need::M);
  const bool is_screened =
      Conformity(routine, context, infos)("As", a, Need::any(), square,
                                          job == Job::Vectors ? Band() : Band::of(uplo))(
          "Bs", b, square, square, Band::of(uplo))("ws", w, Need::at_least(Need::M), Need::one())
          .screen_for(a);
  const Index n = a.first.rows;
  if (a.empty()) return is_screened ? void() : set_to_zero(context, infos);
  if (solve_one_by_one(context, itype, job, uplo, a, b, w, infos)) return;

  const Index copies = itype == 1 ? 2 : 3;
  const Index part = part_of(context, a.count, copies * n * n * static_cast<Index>(sizeof(T)));
  context.reserve(copies * batch_bytes<T>(n, n, part) + matrix_bytes<int>(part) +
                  max(SpectralPlan<T>(context, eigen_layout(job, n), part).workspace(),
                      cholesky_workspace(Batch<T>{{nullptr, n, n, 1, n}, part, n * n})));
  for (Index first = 0; first < a.count; first += part) {
    Workspace workspace(context);
    const Index count = min(part, a.count - first);
    const auto copy = [&] { return take_batch<T>(workspace, n, n, count); };
    solve_pairs(context, itype, job,
                Pairs<T>{a.slice(first, part), b.slice(first, part), uplo == Uplo::Upper,
                         w.slice(first, part), infos.block(first, 0, count, 1), copy(), copy(),
                         itype == 1 ? Batch<T>() : copy(), workspace.matrix<int>(count, 1)});
  }
}

template void BatchedSpectral<Exec, Scalar>::heevd(const Context&, Job, Uplo, Batch<Scalar>, Values,
                                                   Matrix<int>);
template void BatchedSpectral<Exec, Scalar>::hegvd(const Context&, int, Job, Uplo, Batch<Scalar>,
                                                   Batch<Scalar>, Values, Matrix<int>);

}  // namespace gabbro::detail
