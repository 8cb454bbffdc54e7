// Making, converting, adding, scaling and multiplying sparse matrices.
//
// A routine that returns a matrix waits for exec, and allocates. The rows of its result are in order of
// column, without repeats. One that is given a matrix whose indices are out of range throws gabbro::Error;
// spmv, which does not wait, cannot, and copy does not look at them.
#pragma once

#include <gabbro/detail/sparse_describe.hpp>

namespace gabbro::detail {

/// The scalar of a sparse matrix or of a View.
template <class A>
using AnyScalar = std::conditional_t<SparseTraits<A>::is_sparse, SparseScalar<A>, ScalarOf<A>>;

template <class Result, class Exec, class AMatrix>
Result converted(const char* routine, const Exec& exec, const AMatrix& A, Index height = 32) {
  using T = AnyScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::to_csr and its like", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::to_csr and its like", "the result", Exec, Result, T);
  if constexpr (Kokkos::is_view<AMatrix>::value) {
    GABBRO_REQUIRE_INPUT("sparse::to_csr and its like", "A", Exec, AMatrix, T, 2, 2, "2");
    const auto compress = [&](const Wanted<T>& result) {
      SparseMatrices<Exec, T>::compress(routine, context_for(routine, exec), describe(A).as_input(), result);
    };
    return made<Result>(routine, exec, compress, height);
  } else {
    GABBRO_REQUIRE_SPARSE("sparse::to_csr and its like", "A", Exec, AMatrix, T);
    const auto convert = [&](const Wanted<T>& result) {
      SparseMatrices<Exec, T>::convert(routine, context_for(routine, exec), Op::NoTrans,
                                       describe_sparse(routine, A), result);
    };
    return made<Result>(routine, exec, convert, height);
  }
}

template <class Result, class Exec>
Result laplacian(const char* routine, const Exec& exec, Index nx, Index ny, std::optional<Index> nz) {
  using T = SparseScalar<Result>;
  GABBRO_REQUIRE_BUILT("sparse::laplace2d and laplace3d", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::laplace2d and laplace3d", "the result", Exec, Result, T);
  return made<Result>(routine, exec, [&](const Wanted<T>& result) {
    SparseMatrices<Exec, T>::laplace(routine, context_for(routine, exec), nx, ny, nz, result);
  });
}

}  // namespace gabbro::detail

namespace gabbro::sparse {

/// y := alpha A x + beta y, for vectors or for each column of two matrices. Queued on exec.
template <class Exec, class AMatrix, class XView, class YView>
void spmv(const Exec& exec, detail::ScalarOf<YView> alpha, const AMatrix& A, const XView& x,
          detail::ScalarOf<YView> beta, const YView& y) {
  using T = detail::ScalarOf<YView>;
  GABBRO_REQUIRE_BUILT("sparse::spmv", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::spmv", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_INPUT("sparse::spmv", "x", Exec, XView, T, 1, 2, "1 or 2");
  GABBRO_REQUIRE_OUTPUT("sparse::spmv", "y", Exec, YView, T, 1, 2, "1 or 2");
  detail::spmv(detail::context_for("sparse::spmv", exec), alpha, detail::describe_sparse("sparse::spmv", A),
               detail::describe(x).as_input(), beta, detail::describe(y));
}

// Each of these takes any sparse format, or a rank-2 View, whose zeros it leaves out.

/// A Csr, or the CrsMatrix that is named, as in to_csr<MyMatrix>(exec, A).
template <class Result = void, class Exec, class AMatrix>
[[nodiscard]] auto to_csr(const Exec& exec, const AMatrix& A) {
  return detail::converted<detail::NamedOr<Result, Csr<detail::AnyScalar<AMatrix>, Exec>>>("sparse::to_csr",
                                                                                           exec, A);
}
template <class Exec, class AMatrix>
[[nodiscard]] auto to_coo(const Exec& exec, const AMatrix& A) {
  return detail::converted<Coo<detail::AnyScalar<AMatrix>, Exec>>("sparse::to_coo", exec, A);
}
template <class Exec, class AMatrix>
[[nodiscard]] auto to_ell(const Exec& exec, const AMatrix& A) {
  return detail::converted<Ell<detail::AnyScalar<AMatrix>, Exec>>("sparse::to_ell", exec, A);
}
template <class Exec, class AMatrix>
[[nodiscard]] auto to_sliced_ell(const Exec& exec, const AMatrix& A, Index height = 32) {
  detail::check_shape("sparse::to_sliced_ell", 0, 0, height);
  return detail::converted<SlicedEll<detail::AnyScalar<AMatrix>, Exec>>("sparse::to_sliced_ell", exec, A,
                                                                        height);
}

/// D := A, zeros included. Waits.
template <class Exec, class AMatrix, class DView>
void to_dense(const Exec& exec, const AMatrix& A, const DView& D) {
  using T = detail::ScalarOf<DView>;
  GABBRO_REQUIRE_BUILT("sparse::to_dense", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::to_dense", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_OUTPUT("sparse::to_dense", "D", Exec, DView, T, 2, 2, "2");
  detail::SparseMatrices<Exec, T>::expand("sparse::to_dense", detail::context_for("sparse::to_dense", exec),
                                          detail::describe_sparse("sparse::to_dense", A),
                                          detail::describe(D));
}

/// A as it is stored, in a type that differs only in its memory space, as in copy<Csr<double, Host>>(exec,
/// A). Comes after what is queued on exec, and waits.
template <class Result, class Exec, class AMatrix>
[[nodiscard]] Result copy(const Exec& exec, const AMatrix& A) {
  using To = detail::SparseTraits<Result>;
  using From = detail::SparseTraits<AMatrix>;
  static_assert(To::format == From::format && std::is_same_v<typename To::Scalar, typename From::Scalar>,
                "gabbro::sparse::copy: the result must have the format and the scalar of A");
  const detail::ProfilingRegion region("sparse::copy");
  const auto a = detail::describe_sparse("sparse::copy", A);
  Result result = To::make("sparse::copy", exec, a.rows, a.cols, a.size, a.height);
  const auto b = To::describe("sparse::copy", result);
  if (a.offsets.is_wide != b.offsets.is_wide || a.columns.is_wide != b.columns.is_wide)
    throw Error("gabbro::sparse::copy: the result must have the index types of A; to_csr changes them");
  using Space = typename Result::memory_space;
  const auto move = detail::copy_bytes<Space, typename AMatrix::memory_space, Exec>;
  const Index zero = 0;
  if (a.rows == 0 && b.offsets.data != nullptr && a.format != detail::Format::Coo)
    detail::copy_bytes<Space, Kokkos::HostSpace>(exec, b.offsets.data, &zero, b.offsets.width());
  move(exec, b.offsets.data, a.offsets.data, a.offset_count() * a.offsets.width());
  move(exec, b.columns.data, a.columns.data, a.size * a.columns.width());
  move(exec, b.values, a.values, a.size * sizeof(*a.values));
  exec.fence();
  return result;
}

/// A^T or A^H, in the type of A or the one that is named.
template <class Result = void, class Exec, class AMatrix>
[[nodiscard]] auto transpose(const Exec& exec, const AMatrix& A, Op op = Op::Trans) {
  using T = detail::SparseScalar<AMatrix>;
  using Made = detail::NamedOr<Result, AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::transpose", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::transpose", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::transpose", "the result", Exec, Made, T);
  detail::check_mirror("sparse::transpose", op);
  const auto a = detail::describe_sparse("sparse::transpose", A);
  const auto convert = [&](const detail::Wanted<T>& result) {
    detail::SparseMatrices<Exec, T>::convert("sparse::transpose",
                                             detail::context_for("sparse::transpose", exec), op, a, result);
  };
  return detail::made<Made>("sparse::transpose", exec, convert,
                            a.format == detail::Format::SlicedEll ? a.height : 32);
}

/// alpha A + beta B, with an entry wherever either has one, in the type of A or the one that is named.
template <class Result = void, class Exec, class AMatrix, class BMatrix>
[[nodiscard]] auto add(const Exec& exec, detail::SparseScalar<AMatrix> alpha, const AMatrix& A,
                       detail::SparseScalar<AMatrix> beta, const BMatrix& B) {
  using T = detail::SparseScalar<AMatrix>;
  using Made = detail::NamedOr<Result, AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::add", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::add", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::add", "B", Exec, BMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::add", "the result", Exec, Made, T);
  return detail::made<Made>("sparse::add", exec, [&](const detail::Wanted<T>& result) {
    detail::SparseSums<Exec, T>::add("sparse::add", detail::context_for("sparse::add", exec), alpha,
                                     detail::describe_sparse("sparse::add", A), beta,
                                     detail::describe_sparse("sparse::add", B), result);
  });
}

/// A B, with an entry wherever a term falls, in the type of A or the one that is named.
template <class Result = void, class Exec, class AMatrix, class BMatrix>
[[nodiscard]] auto spgemm(const Exec& exec, const AMatrix& A, const BMatrix& B) {
  using T = detail::SparseScalar<AMatrix>;
  using Made = detail::NamedOr<Result, AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::spgemm", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::spgemm", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::spgemm", "B", Exec, BMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::spgemm", "the result", Exec, Made, T);
  return detail::made<Made>("sparse::spgemm", exec, [&](const detail::Wanted<T>& result) {
    detail::spgemm(detail::context_for("sparse::spgemm", exec), detail::describe_sparse("sparse::spgemm", A),
                   detail::describe_sparse("sparse::spgemm", B), result);
  });
}

/// The Frobenius norm of A - B. Waits.
template <class Exec, class AMatrix, class BMatrix>
[[nodiscard]] auto distance(const Exec& exec, const AMatrix& A, const BMatrix& B) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::distance", Exec, T);
  GABBRO_REQUIRE_SPARSE("sparse::distance", "A", Exec, AMatrix, T);
  GABBRO_REQUIRE_SPARSE("sparse::distance", "B", Exec, BMatrix, T);
  return detail::SparseSums<Exec, T>::distance(detail::context_for("sparse::distance", exec),
                                               detail::describe_sparse("sparse::distance", A),
                                               detail::describe_sparse("sparse::distance", B));
}

/// The 5-point Laplacian of an nx by ny grid, with x running fastest: 4 on the diagonal, and -1 for each
/// neighbour. The type is named, as in laplace2d<Csr<double>>(exec, 100, 100).
template <class Result, class Exec>
[[nodiscard]] Result laplace2d(const Exec& exec, Index nx, Index ny) {
  return detail::laplacian<Result>("sparse::laplace2d", exec, nx, ny, {});
}

/// The 27-point one, with 26 on the diagonal.
template <class Result, class Exec>
[[nodiscard]] Result laplace3d(const Exec& exec, Index nx, Index ny, Index nz) {
  return detail::laplacian<Result>("sparse::laplace3d", exec, nx, ny, nz);
}

/// What turned A into diag(left) A diag(right). Its calls take vectors or matrices, and are queued on exec.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
struct Scaling {
  Kokkos::View<detail::Real<T>*, typename Exec::memory_space> left, right;

  /// Makes b the right-hand side of the scaled system.
  template <class BView>
  void apply(const Exec& exec, const BView& b) const {
    GABBRO_REQUIRE_OUTPUT("sparse::Scaling::apply", "b", Exec, BView, T, 1, 2, "1 or 2");
    detail::SparseScaling<Exec, T>::scale_rows("sparse::Scaling::apply",
                                               detail::context_for("sparse::Scaling::apply", exec),
                                               detail::describe(left).as_input(), detail::describe(b));
  }

  /// Makes a solution of the scaled system one of the original.
  template <class XView>
  void undo(const Exec& exec, const XView& x) const {
    GABBRO_REQUIRE_OUTPUT("sparse::Scaling::undo", "x", Exec, XView, T, 1, 2, "1 or 2");
    detail::SparseScaling<Exec, T>::scale_rows("sparse::Scaling::undo",
                                               detail::context_for("sparse::Scaling::undo", exec),
                                               detail::describe(right).as_input(), detail::describe(x));
  }
};

/// Scales A in place, so that its diagonal has magnitude 1 and it keeps any symmetry, or so that each row or
/// each column has 2-norm 1. Where that size is zero, the factor is 1. Waits.
template <class Exec, class AMatrix>
[[nodiscard]] auto scale(const Exec& exec, Scale how, const AMatrix& A) {
  using T = detail::SparseScalar<AMatrix>;
  GABBRO_REQUIRE_BUILT("sparse::scale", Exec, T);
  GABBRO_REQUIRE_ROWS("sparse::scale", "A", Exec, AMatrix, T);
  static_assert(!std::is_const_v<typename AMatrix::value_type>,
                "gabbro::sparse::scale: A is written, so its values must not be const");
  const auto a = detail::SparseTraits<AMatrix>::describe("sparse::scale", A);
  using Factors = decltype(Scaling<T, Exec>::left);
  Scaling<T, Exec> scaling{detail::new_view<Factors>(exec, a.rows), detail::new_view<Factors>(exec, a.cols)};
  detail::SparseScaling<Exec, T>::scale(detail::context_for("sparse::scale", exec), how, a,
                                        scaling.left.data(), scaling.right.data());
  return scaling;
}

}  // namespace gabbro::sparse
