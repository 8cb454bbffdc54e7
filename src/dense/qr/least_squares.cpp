// Least squares, and solutions of least norm.
#include <dense/bounds.hpp>
#include <dense/helpers/elements.hpp>
#include <dense/helpers/zeros.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <kernels/scaling.hpp>

namespace gabbro::detail {
namespace {

/// What the kernels of one call tell each other. As in LAPACK, a matrix whose largest element is near
/// overflow or underflow is scaled first.
template <class R>
struct Notes {
  R a_size, b_size;
  R a_factor, b_factor, a_and_b_factor, residual_factor;
  int a_is_ordinary, both_are_ordinary, a_has_elements, stops;
};

template <class R>
struct ChooseFactors {
  Notes<R>* notes;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() != 0) return;
    const R a = scaling_for(notes->a_size), b = scaling_for(notes->b_size);
    *notes = {notes->a_size,    notes->b_size,      a, b, a / b, 1 / b, a == 1,
              a == 1 && b == 1, notes->a_size != 0, 0};
  }
};

/// A zero matrix is no failure, but leaves nothing to solve either.
template <class R>
struct NoteRank {
  Notes<R>* notes;
  int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() != 0 || *info == 0) return;
    notes->stops = notes->both_are_ordinary = 1;
    if (notes->a_has_elements == 0) *info = 0;
  }
};

template <class T>
struct Times {
  const Real<T>* factor;

  GABBRO_KERNEL static bool reads_output() { return false; }
  GABBRO_KERNEL T operator()(const T& x, const T& /*y*/) const { return x * *factor; }
};

template <class T>
void scale(const Context& context, const Real<T>& factor, const Matrix<T>& a, const int& skip) {
  for_each_element("gabbro::gels::scale", context, whole(a), a, Band(), &skip, Times<T>{&factor});
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::gels_workspace(const Context& context, const Matrix<T>& f, const Matrix<T>& given) {
  return matrix_bytes<T>(f.cols) + matrix_bytes<Notes<Real<T>>>(1) +
         std::max({norm_workspace(Norm::Max, f.as_input()), norm_workspace(Norm::Max, given.as_input()),
                   geqrf_workspace<T>(context, f.rows, f.cols),
                   ormqr_workspace<T>(context, f.rows, given.cols, f.cols),
                   trsm_workspace<T>(f.cols, given.cols)});
}

template <class Space, class T>
void gels(const ContextFor<Space>& context, Op op, Matrix<T> a, Matrix<T> b, int* info) {
  if (a.empty() || b.empty()) return set_to_zero(context, info), assign(context, constant(b, T(0), T(0)), b);
  const LeastSquares how(op, a.rows, a.cols);
  const auto f = how.factored(a);
  const auto top = b.first_rows(f.cols), rest = b.from(f.cols, 0), given = how.has_least_norm ? top : b;
  context.reserve(gels_workspace(context, f, given));
  Workspace workspace(context);
  const auto tau = workspace.matrix<T>(f.cols, 1);
  auto* const notes = static_cast<Notes<Real<T>>*>(workspace.take(sizeof(Notes<Real<T>>)));

  lange(context, Norm::Max, whole(f), &notes->a_size);
  lange(context, Norm::Max, whole(given), &notes->b_size);
  launch_plain("gabbro::gels::factors", context, 1, ChooseFactors<Real<T>>{notes});
  scale(context, notes->a_factor, a, notes->a_is_ordinary);
  geqrf(context, f, tau);
  find_zero(context, f.first_rows(f.cols), info);
  launch_plain("gabbro::gels::rank", context, 1, NoteRank<Real<T>>{notes, info});
  scale(context, notes->b_factor, given, notes->both_are_ordinary);

  const auto m = how.meant(f.as_input()), r = m.first_rows(f.cols), factors = how.meant(tau.as_input());
  const int* const stops = &notes->stops;
  if (how.has_least_norm) {  // X = Q (R^-H B, 0)
    trsm(context, Side::Left, Uplo::Upper, Op::ConjTrans, Diag::NonUnit, T(1), r, top, stops);
    assign(context, constant(rest, T(0), T(0)), rest, {}, stops);
    ormqr(context, Side::Left, Op::NoTrans, m, factors, b, stops);
  } else {  // (R X, the residual) = Q^H B
    ormqr(context, Side::Left, Op::ConjTrans, m, factors, b, stops);
    trsm(context, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, T(1), r, top, stops);
    scale(context, notes->residual_factor, rest, notes->both_are_ordinary);
  }
  scale(context, notes->a_and_b_factor, how.has_least_norm ? b : top, notes->both_are_ordinary);
  assign(context, constant(b, T(0), T(0)), b, {}, &notes->a_has_elements);
}

template Index GABBRO_BACKEND::gels_workspace(const Context&, const Matrix<Scalar>&, const Matrix<Scalar>&);
template void gels(const Context&, Op, Matrix<Scalar>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
