// The batched geqrf and gels.
#include <batched/copy.hpp>
#include <batched/reflect.hpp>
#include <batched/screen.hpp>
#include <gabbro/detail/reflections.hpp>
#include <tile/team.hpp>

namespace gabbro::detail {
namespace {

/// Calls check(F, B, info) on each system that has not been screened out, a thread to a system.
template <class T, class Check>
struct EachSystem {
  Batch<T> f, b;
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, f.count, [&](Index e) {
      if (!f.skips(e)) Check::run(f[e], b[e], infos(e, 0));
    });
  }
};

template <class Check, class T>
void check_each(const Exec& exec, const Batch<T>& f, const Batch<T>& b, const Matrix<int>& infos) {
  launch_plain("gabbro::batched::gels::check", exec, f.count, EachSystem<T, Check>{f, b, infos});
}

struct IsTall {
  template <class T>
  GABBRO_KERNEL static void run(const Matrix<T>& f, const Matrix<T>& /*b*/, int& info) {
    if (f.rows < f.cols) info = wrong_extents;
  }
};

struct HasFullRank {
  template <class T>
  GABBRO_KERNEL static void run(const Matrix<T>& f, const Matrix<T>& /*b*/, int& info) {
    int k = 0;
    while (k < f.cols && f(k, k) != T(0)) ++k;
    info = k < f.cols || k == 0 ? k + 1 : 0;
  }
};

/// LAPACK solves a zero or an empty matrix, with zeros.
struct IsNotZero {
  template <class T>
  GABBRO_KERNEL static void run(const Matrix<T>& f, const Matrix<T>& b, int& info) {
    if (info != 1) return;
    for (Index e = 0; e < f.rows * f.cols; ++e) {
      if (f(e % f.rows, e / f.rows) != T(0)) return;
    }
    for (Index e = 0; e < b.rows * b.cols; ++e) b(e % b.rows, e / b.rows) = T(0);
    info = 0;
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
void solve_packed(const Exec& exec, const LeastSquares& how, const Batch<T>& f, const Batch<T>& b,
                  const Matrix<int>& infos) {
  Workspace workspace(exec);
  const auto taus = workspace.matrix<T>(f.first.cols, f.count).transposed();
  reflect(exec, Reflection<T>{Reflect::Factor, f.as_input(), taus, f});
  check_each<HasFullRank>(exec, f, b, infos);

  const auto m = how.meant(f.as_input());
  const auto x = b.unless(infos), top = top_of(x, f);
  // The triangle is the lower one of R^T: R^H is its conjugate, and R its transpose, backwards.
  const bool is_r = !how.has_least_norm;
  const Solve<T> by_r{1, {is_r, is_r, how.conjugates == is_r, false}};
  const auto substitute = [&] {
    const auto l = top_of(f, f).transposed().as_input();
    if (!top.empty() && !solve_in_lanes(exec, by_r, l, top)) solve(exec, by_r, l, top);
  };
  if (how.has_least_norm) substitute();
  reflect(exec, Reflection<T>{how.has_least_norm ? Reflect::Expand : Reflect::Project, m, taus, x});
  if (!how.has_least_norm) substitute();
  check_each<IsNotZero>(exec, f, b, infos);
}

}  // namespace

template <class Space, class T>
void BatchedQr<Space, T>::geqrf(const Space& exec, Batch<T> a, Matrix<T> taus, Infos infos) {
  const char* routine = "batched::geqrf";
  const Workspace workspace(exec);
  check_steps(routine, "taus", taus, infos, Operand<T>{"As", a, "mn"});
  if (!screen(routine, exec, infos, Operand<T>{"As", a, "mn"}) && infos) set_to_zero(exec, *infos);
  if (a.empty()) return;
  with_packed<T>(exec, {{a, true, true}}, [&](Index first, const auto& x) {
    reflect(exec, Reflection<T>{Reflect::Factor, x[0].as_input(), taus.from(first, 0), x[0]});
  });
}

template <class Space, class T>
void BatchedQr<Space, T>::gels(const Space& exec, Op op, Batch<T> a, Batch<T> b, Matrix<int> infos) {
  const char* routine = "batched::gels";
  const Workspace workspace(exec);
  const LeastSquares how(op, a.first.rows, a.first.cols);
  const Operand<T> x{"As", a, "mn"}, y{"Bs", b, how.is_wide ? "nr" : "mr"};
  check_least_squares(routine, op, x.argument(), y.argument());
  if (screen(routine, exec, infos, x, y)) check_each<IsTall>(exec, how.factored(a), b, infos);
  if (a.count == 0) return;
  with_packed<T>(exec, {{how.factored(a), true, true}, {b, true, true}}, [&](Index first, const auto& z) {
    solve_packed(exec, how, z[0], z[1], infos.from(first, 0));
  });
}

template struct BatchedQr<Exec, Scalar>;

}  // namespace gabbro::detail
