// The batched geqrf and gels.
#include <batched/copy.hpp>
#include <batched/reflect.hpp>
#include <batched/scaling.hpp>
#include <batched/screen.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail {
namespace {

/// Calls step(number, F, B, info) on each system that has not been screened out, a thread to a system.
template <class T, class Step>
struct EachSystem {
  Batch<T> f, b;
  Matrix<int> infos;
  Step step;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, f.count, [&](Index e) {
      if (!f.skips(e)) step(e, f[e], b[e], infos(e, 0));
    });
  }
};

template <class T, class Step>
void for_each_system(const Context& context, const Batch<T>& f, const Batch<T>& b, const Matrix<int>& infos,
                     const Step& step) {
  launch_plain("gabbro::batched::gels::check", context, f.count, EachSystem<T, Step>{f, b, infos, step});
}

struct IsTall {
  template <class T>
  GABBRO_KERNEL void operator()(Index /*e*/, const Matrix<T>& f, const Matrix<T>& /*b*/, int& info) const {
    if (f.rows < f.cols) info = wrong_extents;
  }
};

/// Checks the rank, and scales B if that is full.
template <class T>
struct Prepare {
  const Scaling<Real<T>>* scalings;

  GABBRO_KERNEL void operator()(Index e, const Matrix<T>& f, const Matrix<T>& b, int& info) const {
    int k = 0;
    while (k < f.cols && f(k, k) != T(0)) ++k;
    info = k < f.cols || k == 0 ? k + 1 : 0;
    if (info == 0) scale_elements(scalings[e].b, b);
  }
};

/// Undoes the scaling. As in LAPACK, a zero or an empty matrix is solved with zeros.
template <class T>
struct Finish {
  const Scaling<Real<T>>* scalings;
  bool has_least_norm;

  GABBRO_KERNEL void operator()(Index e, const Matrix<T>& f, const Matrix<T>& b, int& info) const {
    if (info == 0) {
      const Index unknowns = has_least_norm ? f.rows : f.cols;
      scale_elements(scalings[e].a / scalings[e].b, b.first_rows(unknowns));
      scale_elements(1 / scalings[e].b, b.from(unknowns, 0));
    } else if (info == 1 && is_zero(f)) {
      for_own_elements(b, 0, 1, [](T& x) { x = T(0); });
      info = 0;
    }
  }

 private:
  GABBRO_KERNEL static bool is_zero(const Matrix<T>& f) {
    for (Index e = 0; e < f.rows * f.cols; ++e) {
      if (f(e % f.rows, e / f.rows) != T(0)) return false;
    }
    return true;
  }
};

/// Of each matrix, as many rows as F has columns.
template <class T>
Batch<T> top_of(const Batch<T>& x, const Batch<T>& f) {
  auto top = x.block(0, 0, f.first.cols, x.first.cols);
  top.down.extents = f.across.extents;
  return top;
}

template <class T>
void solve_packed(const Context& context, const LeastSquares& how, const Batch<T>& f, const Batch<T>& b,
                  const Matrix<int>& infos) {
  Workspace workspace(context);
  const auto taus = workspace.matrix<T>(f.first.cols, f.count).transposed();
  auto* const scalings = workspace.matrix<Scaling<Real<T>>>(f.count, 1).data;
  const auto given = how.has_least_norm ? top_of(b, f) : b;
  choose_scalings(context, f, given, scalings);
  reflect(context, Reflection<T>{Reflect::Factor, f.as_input(), taus, f});
  for_each_system(context, f, given, infos, Prepare<T>{scalings});

  const auto m = how.meant(f.as_input());
  const auto x = b.skipping(infos), top = top_of(x, f);
  // The triangle is the lower one of R^T: R^H is its conjugate, and R its transpose, backwards.
  const bool is_r = !how.has_least_norm;
  const Solve<T> by_r{1, {is_r, is_r, how.conjugates == is_r, false}};
  const auto substitute = [&] {
    const auto l = top_of(f, f).transposed().as_input();
    if (!top.empty() && !solve_in_lanes(context, by_r, l, top)) solve(context, by_r, l, top);
  };
  if (how.has_least_norm) substitute();
  reflect(context, Reflection<T>{how.has_least_norm ? Reflect::Expand : Reflect::Project, m, taus, x});
  if (!how.has_least_norm) substitute();
  for_each_system(context, f, b, infos, Finish<T>{scalings, how.has_least_norm});
}

}  // namespace

template <class Space, class T>
void BatchedQr<Space, T>::geqrf(const ContextFor<Space>& context, Batch<T> a, Matrix<T> taus, Infos infos) {
  const char* routine = "batched::geqrf";
  check_steps(routine, "taus", taus, infos, Operand<T>{"As", a, "mn"});
  if (!screen(routine, context, infos, Operand<T>{"As", a, "mn"}) && infos) set_to_zero(context, *infos);
  if (a.empty()) return;
  const auto packing = packing_of(Use<T>::in_out(a));
  context.reserve(packing.workspace());
  packing.run(context, [&](Index first, const auto& x) {
    reflect(context, Reflection<T>{Reflect::Factor, x[0].as_input(), taus.from(first, 0), x[0]});
  });
}

template <class Space, class T>
void BatchedQr<Space, T>::gels(const ContextFor<Space>& context, Op op, Batch<T> a, Batch<T> b,
                               Matrix<int> infos) {
  const char* routine = "batched::gels";
  const LeastSquares how(op, a.first.rows, a.first.cols);
  const Operand<T> x{"As", a, "mn"}, y{"Bs", b, how.is_wide ? "nr" : "mr"};
  check_least_squares(routine, op, x.argument(), y.argument());
  if (screen(routine, context, infos, x, y)) for_each_system(context, how.factored(a), b, infos, IsTall());
  if (a.count == 0) return;
  const auto packing = packing_of(Use<T>::in_out(how.factored(a)), Use<T>::in_out(b));
  const Index taus = matrix_bytes<T>(min(a.first.rows, a.first.cols), packing.part());
  context.reserve(packing.workspace() + taus + matrix_bytes<Scaling<Real<T>>>(packing.part()));
  packing.run(context, [&](Index first, const auto& z) {
    solve_packed(context, how, z[0], z[1], infos.from(first, 0));
  });
}

template struct BatchedQr<Exec, Scalar>;

}  // namespace gabbro::detail
