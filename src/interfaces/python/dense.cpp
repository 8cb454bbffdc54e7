// The functions behind gabbro.linalg. Each allocates its results, and then queues its copies and routines.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "call.hpp"
#include "module.hpp"

namespace gabbro::python {
namespace {

using Object = const nb::object&;
using On = const Operations&;

auto saying(const char* text) {
  return [text](int /*info*/) { return text; };
}
const auto is_singular = saying("Singular matrix");
Uplo uplo_of(bool is_lower) { return is_lower ? Uplo::Lower : Uplo::Upper; }

void require_finite(On on, bool is_asked, std::initializer_list<Stack> stacks) {
  for (const Stack& a : stacks)
    require(!is_asked || on.is_finite(a), [] { return "array must not contain infs or NaNs"; });
}

nb::object cholesky(Object given, bool is_lower, bool overwrites, bool checks_finite, bool checks) {
  Call call({{"a", given}});
  call.require_square(0);
  const Stack a = call.stack(0);
  Output factor = call.like(0, a, overwrites);
  const Output infos = call.numbers(Scalar::Int32);
  call.run([&](On on) {
    require_finite(on, checks_finite, {a});
    on.copy(a, factor, uplo_of(is_lower));
    on.potrf(uplo_of(is_lower), factor, infos.ints());
    call.conclude(on, checks, infos, saying("Matrix is not positive definite"), {&factor});
  });
  return call.give(factor);
}

nb::object solve(Object given_a, Object given_b, bool overwrites_a, bool overwrites_b, bool checks) {
  Call call({{"a", given_a}, {"b", given_b, right_hand_side}});
  call.require_square(0), call.require_rows(1, call.inputs[0].rows());
  const Stack a = call.stack_or_one(0), b = call.stack(1);
  Output x = call.like(1, b, overwrites_b);
  const Output lu = call.like(0, a, overwrites_a), pivots = call.vectors(Scalar::Int32, a.rows, a.count),
               infos = call.numbers(Scalar::Int32, a.count);
  call.run([&](On on) {
    on.copy(a, lu), on.copy(b, x);
    if (a.count == b.count) {
      on.gesv(lu, pivots, x, infos.ints());
    } else {
      on.getrf(lu, pivots, infos.ints());
      on.getrs(Op::NoTrans, lu.repeated(b.count), pivots.repeated(b.count), x);
    }
    call.conclude(on, checks, infos, is_singular, {&x});
  });
  return call.give(x);
}

nb::object inv(Object given, bool overwrites, bool checks) {
  Call call({{"a", given}});
  call.require_square(0);
  const Stack a = call.stack(0);
  Output x = call.like(0, a, overwrites);
  const Output pivots = a.rows > 0 && a.rows <= tiny ? Output() : call.vectors(Scalar::Int32, a.rows),
               infos = call.numbers(Scalar::Int32);
  call.run([&](On on) {
    on.invert(a, x, pivots, infos.ints());
    call.conclude(on, checks, infos, is_singular, {&x});
  });
  return call.give(x);
}

/// With `is_split`, the sign and the logarithm of the modulus.
nb::object det(Object given, bool is_split, bool overwrites) {
  Call call({{"a", given}});
  call.require_square(0);
  const Stack a = call.stack(0);
  const Output lu = call.like(0, a, overwrites), pivots = call.vectors(Scalar::Int32, a.rows),
               infos = call.numbers(Scalar::Int32);
  Output values = call.numbers(call.scalar),
         logarithms = is_split ? call.numbers(real_of(call.scalar)) : Output();
  call.run([&](On on) {
    on.copy(a, lu), on.getrf(lu, pivots, infos.ints());
    on.determinants(lu, pivots, values.data, logarithms.data);
  });
  return is_split ? nb::object(nb::make_tuple(call.give(values), call.give(logarithms))) : call.give(values);
}

nb::object lu_factor(Object given, bool overwrites, bool checks_finite, bool checks) {
  Call call({{"a", given}});
  const Stack a = call.stack(0);
  Output lu = call.like(0, a, overwrites), pivots = call.vectors(Scalar::Int32, std::min(a.rows, a.cols));
  const Output infos = call.numbers(Scalar::Int32);
  call.run([&](On on) {
    require_finite(on, checks_finite, {a});
    on.copy(a, lu), on.getrf(lu, pivots, infos.ints());
    on.add_to_pivots(pivots, -1, pivots);
    call.conclude(on, checks, infos, is_singular, {});
  });
  return nb::make_tuple(call.give(lu), call.give(pivots));
}

/// Solves with triangles, whose diagonals are checked: prepare(the Call) returns solve(Operations, A, X).
template <class Prepare>
nb::object solve_with_factors(Call call, Diag diag, bool overwrites, bool checks_finite, bool checks,
                              const Prepare& prepare) {
  call.require_square(0), call.require_rows(1, call.inputs[0].rows());
  const Stack a = call.stack_or_one(0), b = call.stack(1);
  const auto solve_in_place = prepare(call);
  Output x = call.like(1, b, overwrites);
  const Output infos = call.numbers(Scalar::Int32, a.count);
  call.run([&](On on) {
    require_finite(on, checks_finite, {a, b});
    on.copy(b, x), solve_in_place(on, a.repeated(b.count), x);
    if (diag == Diag::Unit) return;
    on.find_zeros(a, infos.ints());
    call.conclude(on, checks, infos, is_singular, {&x});
  });
  return call.give(x);
}

nb::object lu_solve(Object lu, Object piv, Object b, int op, bool overwrites, bool checks_finite,
                    bool checks) {
  return solve_with_factors(Call({{"lu", lu}, {"b", b, right_hand_side}, {"piv", piv, 1, true}}),
                            Diag::NonUnit, overwrites, checks_finite, checks, [&](Call& call) {
                              call.require_rows(2, call.inputs[0].rows());
                              const Stack given = call.stack(2);
                              return [given, op, pivots = call.vectors(Scalar::Int32, given.rows)](
                                         On on, const Stack& a, const Stack& x) {
                                on.add_to_pivots(given, 1, pivots),
                                    on.getrs(static_cast<Op>(op), a, pivots, x);
                              };
                            });
}

nb::object cho_solve(Object c, bool is_lower, Object b, bool overwrites, bool checks_finite, bool checks) {
  return solve_with_factors(Call({{"c", c}, {"b", b, right_hand_side}}), Diag::NonUnit, overwrites,
                            checks_finite, checks, [&](Call& /*call*/) {
                              return [=](On on, const Stack& a, const Stack& x) {
                                on.potrs(uplo_of(is_lower), a, x);
                              };
                            });
}

nb::object solve_triangular(Object a, Object b, int op, bool is_lower, bool is_unit, bool overwrites,
                            bool checks_finite, bool checks) {
  const Diag diag = is_unit ? Diag::Unit : Diag::NonUnit;
  return solve_with_factors(Call({{"a", a}, {"b", b, right_hand_side}}), diag, overwrites, checks_finite,
                            checks, [&](Call& /*call*/) {
                              return [=](On on, const Stack& triangle, const Stack& x) {
                                on.trsm(uplo_of(is_lower), static_cast<Op>(op), diag, triangle, x);
                              };
                            });
}

nb::object solve_banded(Index kl, Index ku, Object given_ab, Object given_b, bool overwrites,
                        bool checks_finite, bool checks) {
  require(kl >= 0 && ku >= 0, [] { return "the numbers of lower and upper diagonals must not be negative"; });
  Call call({{"ab", given_ab}, {"b", given_b, right_hand_side}});
  const Input& band = call.inputs[0];
  require(band.rows() - 1 - kl == ku, [&] {
    return "ab has shape " + text_of(band.shape()) +
           " but must have a row for each of the l + u + 1 diagonals";
  });
  call.require_rows(1, band.cols());
  const Stack ab = call.stack(0), b = call.stack(1);
  Output x = call.like(1, b, overwrites);
  const Output lu = call.by_columns(2, kl + ab.rows, ab.cols), pivots = call.vectors(Scalar::Int32, ab.cols),
               infos = call.numbers(Scalar::Int32);
  call.run([&](On on) {
    require_finite(on, checks_finite, {ab, b});
    on.copy(ab, lu.from_row(kl, call.scalar)), on.copy(b, x);
    on.gbsv(kl, ku, lu, pivots, x, infos.ints());
    call.conclude(on, checks, infos, is_singular, {&x});
  });
  return call.give(x);
}

enum class QrMode { Reduced, Complete, R, Raw };

nb::object qr(Object given, int mode_number, bool overwrites) {
  const auto mode = static_cast<QrMode>(mode_number);
  Call call({{"a", given}});
  const Stack a = call.stack(0);
  const Index steps = std::min(a.rows, a.cols), inner = mode == QrMode::Complete ? a.rows : steps;
  const bool has_q = mode == QrMode::Reduced || mode == QrMode::Complete,
             keeps_r = mode == QrMode::Raw || inner == a.rows;
  Output factors = call.like(0, a, overwrites), tau = call.vectors(call.scalar, steps);
  Output q = has_q ? call.matrices(a.rows, inner) : Output(),
         r = keeps_r ? factors : call.matrices(inner, a.cols);
  call.run([&](On on) {
    on.copy(a, factors), on.geqrf(factors, tau);
    if (has_q) steps == 0 ? on.clear(q, true) : on.orgqr(factors, tau, q);
    if (mode != QrMode::Raw) on.copy(factors.leading(inner, a.cols), r, Uplo::Upper);
  });
  if (mode == QrMode::R) return call.give(r);
  return has_q ? nb::make_tuple(call.give(q), call.give(r)) : nb::make_tuple(call.give(r), call.give(tau));
}

using Bounds = std::optional<std::pair<double, double>>;

/// Returns the values, the vectors or None, and how many there are. Only a single matrix can have a subset.
nb::object eigh(Object given_a, Object given_b, int itype, bool is_lower, bool has_vectors,
                const Bounds& indices, const Bounds& values, bool overwrites_a, bool overwrites_b,
                bool checks) {
  const bool has_b = !given_b.is_none(), is_partial = indices || values;
  Call call(has_b ? std::vector<Input>{{"a", given_a}, {"b", given_b}} : std::vector<Input>{{"a", given_a}});
  call.require_square(0);
  if (has_b) call.require_square(1), call.require_rows(1, call.inputs[0].rows());
  require(!is_partial || call.batch.empty(),
          [] { return "a subset by value needs a single matrix, since each would have its own count"; });
  const Stack a = call.stack(0), b = has_b ? call.stack(1) : Stack();
  const Range range = indices  ? Range::indices(static_cast<Index>(indices->first) + 1,
                                                static_cast<Index>(indices->second) + 1)
                      : values ? Range::values(values->first, values->second)
                               : Range::all();
  const Job job = has_vectors ? Job::Vectors : Job::Values;
  Index found = indices ? range.last - range.first + 1 : a.rows;
  Output w = call.vectors(real_of(call.scalar), found);
  Output v = is_partial ? call.matrices(a.rows, has_vectors ? found : 0) : call.like(0, a, overwrites_a);
  const Output factor = has_b ? call.like(1, b, overwrites_b) : Output(), infos = call.numbers(Scalar::Int32);
  const auto says = [n = a.rows](int info) {
    return info > n && n > 0 ? "Matrix b is not positive definite" : "Eigenvalues did not converge";
  };
  call.run([&](On on) {
    const auto second = has_b ? std::optional<Stack>(factor) : std::nullopt;
    if (has_b) on.copy(b, factor);
    if (is_partial) {
      found = on.heevdx(job, range, uplo_of(is_lower), a, itype, second, w, v, infos.ints());
    } else {
      on.copy(a, v), on.heevd(job, uplo_of(is_lower), v, itype, second, w, infos.ints());
    }
    has_vectors ? call.conclude(on, checks, infos, says, {&v}) : call.conclude(on, checks, infos, says, {});
  });
  return nb::make_tuple(call.give(w), has_vectors ? call.give(v) : nb::none(), found);
}

nb::object svd(Object given, bool has_vectors, bool is_full, bool checks) {
  Call call({{"a", given}});
  const Stack a = call.stack(0);
  const Index k = std::min(a.rows, a.cols);
  Output s = call.vectors(real_of(call.scalar), k);
  Output u = has_vectors ? call.matrices(a.rows, is_full ? a.rows : k) : Output(),
         vh = has_vectors ? call.matrices(is_full ? a.cols : k, a.cols) : Output();
  const Output infos = call.numbers(Scalar::Int32);
  call.run([&](On on) {
    if (k == 0) return on.clear(u, true), on.clear(vh, true);
    on.gesvd(a, s, u, vh, infos.ints());
    call.conclude(on, checks, infos, saying("SVD did not converge"), {&u, &vh});
  });
  return has_vectors ? nb::object(nb::make_tuple(call.give(u), call.give(s), call.give(vh))) : call.give(s);
}

/// Returns X, the ranks and the singular values.
nb::object lstsq(Object given_a, Object given_b, double rcond, bool checks) {
  Call call({{"a", given_a}, {"b", given_b, right_hand_side}});
  call.require_rows(1, call.inputs[0].rows());
  const Stack a = call.stack(0), b = call.stack(1);
  const Output both = call.matrices(std::max(a.rows, a.cols), b.cols), infos = call.numbers(Scalar::Int32);
  Output x =
      call.inputs[1].core_rank == 1 ? call.vectors(call.scalar, a.cols) : call.matrices(a.cols, b.cols);
  Output ranks = call.numbers(Scalar::Int32),
         s = call.vectors(real_of(call.scalar), std::min(a.rows, a.cols));
  call.run([&](On on) {
    on.clear(both, false), on.copy(b, both.leading(b.rows, b.cols));
    on.gelsd(a, both, s, rcond, ranks.ints(), infos.ints());
    on.copy(both.leading(a.cols, b.cols), x);
    call.conclude(on, checks, infos, saying("SVD did not converge in Linear Least Squares"), {&x});
  });
  return nb::make_tuple(call.give(x), call.give(ranks), call.give(s));
}

/// A B, or its adjoint. An array library's own product may round to TF32.
nb::object product(Object given_a, Object given_b, bool is_adjoint) {
  Call call({{"a", given_a}, {"b", given_b, right_hand_side}});
  call.require_rows(1, call.inputs[0].cols());
  const Stack a = call.stack(0), b = call.stack(1);
  Output c = is_adjoint                      ? call.matrices(b.cols, a.rows)
             : call.inputs[1].core_rank == 1 ? call.vectors(call.scalar, a.rows)
                                             : call.matrices(a.rows, b.cols);
  call.run([&](On on) {
    is_adjoint ? on.gemm(Op::ConjTrans, Op::ConjTrans, b, a, c) : on.gemm(Op::NoTrans, Op::NoTrans, a, b, c);
  });
  return call.give(c);
}

}  // namespace

void define_dense(nb::module_& module) {
  define(module, "cholesky", cholesky), define(module, "solve", solve), define(module, "inv", inv),
      define(module, "det", det);
  define(module, "lu_factor", lu_factor), define(module, "lu_solve", lu_solve),
      define(module, "cho_solve", cho_solve);
  define(module, "solve_triangular", solve_triangular), define(module, "solve_banded", solve_banded),
      define(module, "qr", qr);
  define(module, "eigh", eigh), define(module, "svd", svd), define(module, "lstsq", lstsq),
      define(module, "product", product);
}

}  // namespace gabbro::python
