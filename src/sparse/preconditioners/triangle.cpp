// A user's triangular matrix, for sparse::trsv.
#include <sparse/formats/merging.hpp>
#include <sparse/preconditioners/set_up.hpp>
#include <sparse/preconditioners/substitution.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct KeptTriangle {
  Merging merging;
  Substitution<T> substitution;

  KeptTriangle(const char* routine, const Context& context, Uplo uplo, Op op, Diag diag, const Pattern& a)
      : merging(routine, "A", context, a, op),
        substitution(context, downloaded(context, merging.pattern),
                     (uplo == Uplo::Lower) == (op == Op::NoTrans) ? Uplo::Lower : Uplo::Upper, diag) {}

  void check(const char* routine, const Context& context, const Pattern& a) const {
    merging.check_same(routine, context, a);
  }
  void compute(const Context& context, const Sparse<const T>& a, Inverse<Exec, T>& self) {
    Workspace workspace(context);
    note_pivot(self, "the triangle", substitution.load(context, merging.values_of(workspace, a)));
  }
  void apply(const Context& context, const T* x, T* y) const { substitution.solve(context, x, y); }
};

}  // namespace

template <class Space, class T>
Inverse<Space, T> triangle(const ContextFor<Space>& context, Uplo uplo, Op op, Diag diag,
                           const Sparse<const T>& a) {
  const char* const routine = "sparse::triangle";
  check_square(routine, a);
  check_trapezoid(routine, uplo, diag, Argument("A", Matrix<const T>{nullptr, a.rows, a.cols, 1, 1}, false));
  check_op(routine, op);
  return set_up(context, a,
                [&] { return std::make_shared<KeptTriangle<T>>(routine, context, uplo, op, diag, a); });
}

template Inverse<Exec, Scalar> triangle(const Context&, Uplo, Op, Diag, const Sparse<const Scalar>&);

}  // namespace gabbro::detail
