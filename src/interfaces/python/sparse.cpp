// The functions behind gabbro.sparse, over the C interface. A matrix is (shape, values, columns, offsets).
#include <gabbro/c/iterative.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <gabbro/config.hpp>

#include "call.hpp"
#include "module.hpp"

namespace gabbro::python {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_SPARSE_FUNCTIONS(Name, x, Value, Part)                 \
  struct Name {                                                       \
    using T = Value;                                                  \
    using R = Part;                                                   \
    static constexpr auto create = gabbro_##x##csr_create;            \
    static constexpr auto create_64 = gabbro_##x##csr_create_64;      \
    static constexpr auto jacobi = gabbro_##x##jacobi;                \
    static constexpr auto block_jacobi = gabbro_##x##block_jacobi;    \
    static constexpr auto ilu = gabbro_##x##ilu, ic = gabbro_##x##ic; \
    static constexpr auto amg = gabbro_##x##amg;                      \
    static constexpr auto update = gabbro_##x##preconditioner_update; \
    static constexpr auto precondition = gabbro_##x##precondition;    \
    static constexpr auto lsqr = gabbro_##x##lsqr;                    \
    static constexpr auto lobpcg = gabbro_##x##lobpcg;                \
    static auto method(const std::string& name) {                     \
      return name == "cg"         ? gabbro_##x##cg                    \
             : name == "minres"   ? gabbro_##x##minres                \
             : name == "bicgstab" ? gabbro_##x##bicgstab              \
             : name == "gmres"    ? gabbro_##x##gmres                 \
             : name == "idr"      ? gabbro_##x##idr                   \
             : name == "tfqmr"    ? gabbro_##x##tfqmr                 \
                                  : gabbro_##x##refine;                  \
    }                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

#if GABBRO_HAS_FLOAT
GABBRO_SPARSE_FUNCTIONS(InFloat, s, float, float);
#endif
#if GABBRO_HAS_DOUBLE
GABBRO_SPARSE_FUNCTIONS(InDouble, d, double, double);
#endif
#if GABBRO_HAS_COMPLEX_FLOAT
GABBRO_SPARSE_FUNCTIONS(InComplexFloat, c, gabbro_complex_float, float);
#endif
#if GABBRO_HAS_COMPLEX_DOUBLE
GABBRO_SPARSE_FUNCTIONS(InComplexDouble, z, gabbro_complex_double, double);
#endif

/// Calls f(the C functions of a scalar), and raises for the status that it returns.
template <class F>
void with_functions(Scalar scalar, const F& f) {
  gabbro_status status = GABBRO_SUCCESS;
#if GABBRO_HAS_FLOAT
  if (scalar == Scalar::Float) status = f(InFloat());
#endif
#if GABBRO_HAS_DOUBLE
  if (scalar == Scalar::Double) status = f(InDouble());
#endif
#if GABBRO_HAS_COMPLEX_FLOAT
  if (scalar == Scalar::ComplexFloat) status = f(InComplexFloat());
#endif
#if GABBRO_HAS_COMPLEX_DOUBLE
  if (scalar == Scalar::ComplexDouble) status = f(InComplexDouble());
#endif
  if (status == GABBRO_WRONG_ARGUMENT) throw Error(gabbro_last_error());
  if (status == GABBRO_OUT_OF_MEMORY) throw OutOfMemory(gabbro_last_error());
  if (status != GABBRO_SUCCESS) throw DeviceFailure(gabbro_last_error());
}

template <class Functions>
auto* values_of(Functions /*functions*/, const Stack& x) {
  return static_cast<typename Functions::T*>(x.data);
}

/// Three inputs of a Call.
class SparseMatrix {
 public:
  static void append(std::vector<Input>& inputs, const nb::tuple& a) {
    inputs.insert(inputs.end(), {{"A", a[1], 1}, {"A.indices", a[2], 1, true}, {"A.indptr", a[3], 1, true}});
  }

  SparseMatrix(Call& call, const nb::tuple& a, int first)
      : rows(nb::cast<Index>(a[0][0])),
        cols(nb::cast<Index>(a[0][1])),
        call_(call),
        values_(call.dense_vector(first)),
        columns_(call.dense_vector(first + 1)),
        offsets_(call.dense_vector(first + 2)),
        is_wide_(call.inputs[first + 1].array.itemsize() == 8) {
    require(call.batch.empty(), [] { return "a sparse solve takes vectors or matrices, and no stacks"; });
    require(offsets_.rows == rows + 1 && values_.rows == columns_.rows,
            [] { return "the arrays of the sparse matrix do not suit its shape"; });
  }

  /// Inside Call::run.
  auto handle() const {
    gabbro_csr made = nullptr;
    with_functions(call_.scalar, [&](auto c) {
      const auto create = [&](auto function, auto index) {
        using Indices = const decltype(index)*;
        return function(call_.place().queue(), rows, cols, values_.rows, static_cast<Indices>(offsets_.data),
                        static_cast<Indices>(columns_.data), values_of(c, values_), 0, &made);
      };
      return is_wide_ ? create(c.create_64, Index()) : create(c.create, int());
    });
    return std::unique_ptr<gabbro_csr_state, decltype(&gabbro_csr_destroy)>(made, gabbro_csr_destroy);
  }

  const Index rows, cols;

 private:
  const Call& call_;
  Stack values_, columns_, offsets_;
  bool is_wide_;
};

struct Preconditioner {
  std::shared_ptr<void> kept;
  Place* place;
  Scalar scalar;

  gabbro_preconditioner for_call(const Call& call) const {
    require(place == &call.place(), [] { return "the preconditioner was made on another device"; });
    require(scalar == call.scalar, [&] {
      return std::string("the preconditioner was made in ") + name_of(scalar) +
             " but the other arguments need " + name_of(call.scalar) + "; make it from a matrix of that type";
    });
    return static_cast<gabbro_preconditioner>(kept.get());
  }
};
using OptionalPreconditioner = const Preconditioner*;

/// Takes the entry of a dict, unless that is None.
template <class Value>
void take(const nb::dict& settings, const char* name, Value& value) {
  if (settings.contains(name) && !settings[name].is_none()) value = nb::cast<Value>(settings[name]);
}

gabbro_options options_of(const nb::dict& settings) {
  gabbro_options options{};
  gabbro_default_options(&options);
  take(settings, "rtol", options.rtol), take(settings, "atol", options.atol),
      take(settings, "maxiter", options.max_iterations);
  take(settings, "restart", options.restart), take(settings, "s", options.shadow_vectors),
      take(settings, "scale", options.scale);
  return options;
}

nb::tuple tuple_of(const gabbro_report& report) {
  return nb::make_tuple(report.status, report.iterations, report.residual, std::string(report.cause));
}

void require_pivots(Index info) {
  if (info != 0) throw LinAlgError("the preconditioner's pivot fails in row " + std::to_string(info - 1));
}

Preconditioner make_preconditioner(const std::string& kind, const nb::tuple& given,
                                   const nb::object& given_modes, const nb::dict& settings) {
  std::vector<Input> inputs;
  SparseMatrix::append(inputs, given);
  if (!given_modes.is_none()) inputs.push_back({"modes", given_modes, right_hand_side});
  Call call(inputs);
  const SparseMatrix a(call, given, 0);
  if (!given_modes.is_none()) call.require_rows(3, a.rows);
  const Stack modes = given_modes.is_none() ? Stack() : call.stack(3);
  const Output packed = call.by_columns(2, modes.rows, modes.cols);
  gabbro_amg_options amg{};
  gabbro_default_amg_options(&amg);
  int level = 0;
  double shift = 0;
  take(settings, "level", level), take(settings, "shift", shift),
      take(settings, "block_size", amg.block_size), take(settings, "threshold", amg.threshold);
  take(settings, "degree", amg.degree), take(settings, "coarsest_order", amg.coarsest_order),
      take(settings, "smoother", amg.smoother);
  take(settings, "single_precision", amg.single_precision);

  Preconditioner result{nullptr, &call.place(), call.scalar};
  Index info = 0;
  call.run([&](const Operations& on) {
    on.copy(modes, packed);
    const auto matrix = a.handle();
    gabbro_preconditioner made = nullptr;
    with_functions(call.scalar, [&](auto c) {
      gabbro_queue queue = call.place().queue();
      if (kind == "jacobi") return c.jacobi(queue, matrix.get(), &made, &info);
      if (kind == "block_jacobi") return c.block_jacobi(queue, matrix.get(), amg.block_size, &made, &info);
      if (kind == "amg")
        return c.amg(queue, matrix.get(), &amg, modes.cols, modes.cols > 0 ? values_of(c, packed) : nullptr,
                     a.rows, &made, &info);
      return (kind == "ilu" ? c.ilu : c.ic)(queue, matrix.get(), level, shift, &made, &info);
    });
    result.kept = call.place().keep(made, [](void* dropped) {
      gabbro_preconditioner_destroy(static_cast<gabbro_preconditioner>(dropped));
    });
  });
  return require_pivots(info), result;
}

void update(const Preconditioner& m, const nb::tuple& given) {
  std::vector<Input> inputs;
  SparseMatrix::append(inputs, given);
  Call call(inputs);
  const SparseMatrix a(call, given, 0);
  Index info = 0;
  call.run([&](const Operations& /*on*/) {
    with_functions(call.scalar, [&](auto c) {
      return c.update(call.place().queue(), a.handle().get(), m.for_call(call), &info);
    });
  });
  require_pivots(info);
}

nb::object precondition(const Preconditioner& m, const nb::object& given) {
  Call call({{"x", given, 1}});
  require(call.batch.empty(), [] { return "x must be a vector"; });
  const Stack x = call.dense_vector(0);
  Output y = call.vectors(call.scalar, x.rows);
  call.run([&](const Operations& /*on*/) {
    with_functions(call.scalar, [&](auto c) {
      return c.precondition(call.place().queue(), m.for_call(call), x.rows, values_of(c, x), values_of(c, y));
    });
  });
  return call.give(y);
}

/// Returns x, and a report for each of its columns.
nb::object solve_iteratively(const std::string& method, const nb::tuple& given_a, const nb::object& given_b,
                             const nb::object& guess, OptionalPreconditioner m, const nb::dict& settings) {
  std::vector<Input> inputs;
  SparseMatrix::append(inputs, given_a);
  inputs.push_back({"b", given_b, right_hand_side});
  if (!guess.is_none()) inputs.push_back({"x0", guess, right_hand_side});
  Call call(inputs);
  const SparseMatrix a(call, given_a, 0);
  const Stack b = call.stack(3), first = guess.is_none() ? Stack() : call.stack(4);
  require(b.rows == a.rows, [&] {
    return "b has shape " + text_of(call.inputs[3].shape()) + " but A has " + std::to_string(a.rows) +
           " rows";
  });
  require(guess.is_none() || (first.rows == a.cols && first.cols == b.cols), [&] {
    return "x0 has shape " + text_of(call.inputs[4].shape()) + ", which does not suit A and b";
  });
  const Output packed = call.by_columns(2, b.rows, b.cols);
  Output x = call.by_columns(call.inputs[3].core_rank, a.cols, b.cols);
  const gabbro_options options = options_of(settings);
  std::vector<gabbro_report> reports(b.cols + 1);
  call.run([&](const Operations& on) {
    on.copy(b, packed);
    guess.is_none() ? on.clear(x, false) : on.copy(first, x);
    with_functions(call.scalar, [&](auto c) {
      const auto matrix = a.handle();
      gabbro_queue queue = call.place().queue();
      if (method == "lsqr")
        return c.lsqr(queue, matrix.get(), b.cols, values_of(c, packed), b.rows, values_of(c, x), x.rows,
                      &options, reports.data());
      return c.method(method)(queue, matrix.get(), m != nullptr ? m->for_call(call) : nullptr, b.cols,
                              values_of(c, packed), b.rows, values_of(c, x), x.rows, &options,
                              reports.data());
    });
  });
  nb::list listed;
  for (Index j = 0; j < b.cols; ++j) listed.append(tuple_of(reports[j]));
  return nb::make_tuple(call.give(x), listed);
}

/// Returns the values, the vectors and the report. Without a guess there are k.
nb::object lobpcg(const nb::tuple& given_a, const nb::object& given_b, const nb::object& guess, Index k,
                  bool is_largest, OptionalPreconditioner m, const nb::dict& settings) {
  std::vector<Input> inputs;
  SparseMatrix::append(inputs, given_a);
  if (!given_b.is_none()) SparseMatrix::append(inputs, nb::cast<nb::tuple>(given_b));
  if (!guess.is_none()) inputs.push_back({"X", guess});
  Call call(inputs);
  const SparseMatrix a(call, given_a, 0);
  const auto b = given_b.is_none()
                     ? std::nullopt
                     : std::optional<SparseMatrix>(std::in_place, call, nb::cast<nb::tuple>(given_b), 3);
  const Stack first =
      guess.is_none() ? Stack{nullptr, 1, a.rows, k} : call.stack(static_cast<int>(inputs.size()) - 1);
  require(first.rows == a.rows && first.cols >= 0 && first.cols <= a.rows, [&] {
    return "X must have " + std::to_string(a.rows) + " rows, as A does, and at most as many columns";
  });
  Output x = call.by_columns(2, a.rows, first.cols), w = call.vectors(real_of(call.scalar), first.cols);
  const gabbro_options options = options_of(settings);
  gabbro_report report{};
  call.run([&](const Operations& on) {
    guess.is_none() ? on.clear(x, false) : on.copy(first, x);
    with_functions(call.scalar, [&](auto c) {
      return c.lobpcg(call.place().queue(), is_largest ? 'L' : 'S', a.handle().get(),
                      b ? b->handle().get() : nullptr, m != nullptr ? m->for_call(call) : nullptr, x.cols,
                      static_cast<typename decltype(c)::R*>(w.data), values_of(c, x), x.rows, &options,
                      &report);
    });
  });
  return nb::make_tuple(call.give(w), call.give(x), tuple_of(report));
}

}  // namespace

void define_sparse(nb::module_& module) {
  nb::class_<Preconditioner>(module, "Preconditioner").def("update", update).def("apply", precondition);
  define(module, "make_preconditioner", make_preconditioner),
      define(module, "solve_iteratively", solve_iteratively), define(module, "lobpcg", lobpcg);
}

}  // namespace gabbro::python
