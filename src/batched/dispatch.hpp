// The choice of a batched algorithm by size and layout, and the workspace that each choice takes.
#pragma once

#include <batched/copy.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
auto product_packing(Part part, const Batch<const T>& a, const Batch<const T>& b, bool reads_c,
                     const Batch<T>& c) {
  return packing_of(Use<T>::input(a), Use<T>::input(b),
                    Use<T>{c, reads_c, true, part == Part::All ? whole_matrix : 0});
}

template <class T>
Index multiply_workspace(const Batch<const T>& a, const Batch<const T>& b, const Batch<T>& c) {
  if (multiplies_interleaved(a, b, c) || any_fits(Tuning::ProductClasses<T>(), product_order(a, c))) return 0;
  return product_packing(Part::All, a, b, true, c).workspace();
}

template <class T>
void multiply_any(const Context& context, Part part, T alpha, Batch<const T> a, Batch<const T> b, T beta,
                  const Batch<T>& c) {
  if (c.empty()) return;
  if (alpha == T(0) || a.first.cols == 0) {
    if (beta == T(1)) return;
    alpha = T(0), a = a.block(0, 0, a.first.rows, 0), b = b.block(0, 0, 0, b.first.cols);
  }
  context.reserve(multiply_workspace(a, b, c));
  if (multiply_interleaved(context, part, alpha, a, b, beta, c)) return;
  if (any_fits(Tuning::ProductClasses<T>(), product_order(a, c)))
    return multiply(context, part, alpha, a, b, beta, c);
  product_packing(part, a, b, beta != T(0), c).run(context, [&](Index /*first*/, const auto& x) {
    multiply(context, part, alpha, x[0].as_input(), x[1].as_input(), beta, x[2]);
  });
}

template <class T>
auto solve_packing(const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  return packing_of(Use<T>::input(a, how.lowest()), Use<T>::in_out(b));
}

template <class T>
Index solve_workspace(const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  return b.empty() || solves_interleaved(how, a, b) || solves_in_lanes(b)
             ? 0
             : solve_packing(how, a, b).workspace();
}

template <class T>
void solve_any(const Context& context, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  context.reserve(solve_workspace(how, a, b));
  if (b.empty() || solve_interleaved(context, how, a, b) || solve_in_lanes(context, how, a, b)) return;
  solve_packing(how, a, b).run(
      context, [&](Index first, const auto& x) { solve(context, how.from(first), x[0].as_input(), x[1]); });
}

/// Whether a batch is too large for lanes, but its halves can be solved and multiplied without a copy.
template <class T>
bool prefers_halves(const Batch<T>& a) {
  return !a.empty() && a.is_interleaved() && !a.varies && a.first.rows <= Tuning::largest_halved_cholesky &&
         !any_fits(Tuning::LaneClasses<T>(), a.first.rows);
}

template <class T>
struct Halves {
  Batch<T> a;
  Index n = a.first.rows, half = round_up(ceil_div(n, 2), 32);
  Batch<T> a11 = a.block(0, 0, half, half), a21 = a.block(half, 0, n, half), a22 = a.block(half, half, n, n);
  Solve<T> by_l11{1, {false, false, true, false}};
};

template <class T>
Index halves_workspace(const Batch<T>& a) {
  if (any_fits(Tuning::LaneClasses<T>(), a.first.rows)) return 0;
  const Halves<T> h{a};
  return std::max({halves_workspace(h.a11), solve_workspace(h.by_l11, h.a11.as_input(), h.a21.transposed()),
                   multiply_workspace(h.a21.as_input(), h.a21.as_input().transposed(), h.a22),
                   halves_workspace(h.a22)});
}

template <class T>
void cholesky_by_halves(const Context& context, const Batch<T>& a, const Report& report) {
  if (cholesky_in_lanes(context, Systems<T>{a, report})) return;
  const Halves<T> h{a};
  cholesky_by_halves(context, h.a11, report);
  solve_any(context, h.by_l11, h.a11.as_input(), h.a21.transposed());
  multiply_any(context, Part::LowerWithRealDiagonal, T(-1), h.a21.as_input(),
               h.a21.as_input().with(Op::ConjTrans), T(1), h.a22);
  cholesky_by_halves(context, h.a22, Report{report.infos, {}, report.origin + static_cast<int>(h.half)});
}

/// The kernels of one factorization.
template <class T>
struct Factorizer {
  int lowest;  ///< the least i - j of the elements that it touches
  bool fits_lanes;
  bool (*in_lanes)(const Context&, const Systems<T>&);
  void (*factor)(const Context&, const Batch<T>&, const Report&);
  Index (*workspace)(const Batch<T>&);  ///< of `factor`, if it takes any
};

/// Factors and solves: in one pass if the systems are small, and otherwise one after the other.
template <class T>
void factor_and_solve(const Context& context, const Systems<T>& systems, const Factorizer<T>& method) {
  const auto &a = systems.a, &b = systems.b;
  if (a.empty()) return a.varies ? void() : set_to_zero(context, systems.report.infos);
  if (method.fits_lanes && b.first.cols <= Tuning::max_fused_columns) {
    method.in_lanes(context, systems);
  } else if (method.fits_lanes) {
    context.reserve(solve_workspace(systems.solve, a.as_input(), b));
    method.in_lanes(context, Systems<T>{a, systems.report});
    solve_any(context, systems.solve, a.as_input(), b.skipping(systems.report.infos));
  } else {
    const auto packing = packing_of(Use<T>::in_out(a, method.lowest), Use<T>::in_out(b));
    context.reserve(packing.workspace() +
                    (method.workspace ? method.workspace(a.slice(0, packing.part())) : 0));
    packing.run(context, [&](Index first, const auto& x) {
      const Report report = systems.report.from(first);
      method.factor(context, x[0], report);
      solve(context, systems.solve.from(first), x[0].as_input(), x[1].skipping(report.infos));
    });
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
