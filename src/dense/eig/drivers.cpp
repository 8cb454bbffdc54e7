// The Hermitian eigensolvers: a reduction to tridiagonal form, its eigenpairs, and the back-transformation.
//
// They work on a scaled copy of A, so layout and triangle matter only to the first and the last pass. Each
// stage is a Kokkos Tools region.
#include <dense/bounds.hpp>
#include <dense/eig/copies.hpp>
#include <eig.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/eig.hpp>
#include <optional>

namespace gabbro::detail {
namespace {

/// A = Q T Q^H, in a frame of the workspace.
template <class T>
class Reduction {
  using R = Real<T>;

 public:
  struct Plan {
    Index n;
    bool has_two_stages;

    Index cols() const { return has_two_stages ? n + spare_columns<T>(n) : n; }
    /// The rows above Q's first reflector.
    Index offset() const { return min<Index>(has_two_stages ? bandwidth : 1, n); }

    Index own_bytes() const {
      return matrix_bytes<T>(n, cols()) + matrix_bytes<T>(n) + 2 * matrix_bytes<R>(n) + matrix_bytes<R>(1);
    }
    Index reduce_bytes(const Context& context, const Matrix<const T>& a) const {
      return max(
          max(norm_workspace(Norm::Max, a, true), norm_workspace(Norm::Max, shape<const T>(n, n), true)),
          has_two_stages ? max(band_workspace<T>(context, n), chase_workspace<T>(context, n, true))
                         : tridiagonal_workspace<T>(context, n));
    }
    Index apply_bytes(const Context& context, Index count) const {
      return max(has_two_stages ? sweeps_workspace<T>(n, count) : 0,
                 ormqr_workspace<T>(context, n - offset(), count, n - offset()));
    }
  };

  Reduction(Workspace& workspace, const Plan& plan)
      : context_(workspace.context),
        plan_(plan),
        memory_(workspace.matrix<T>(plan.n, plan.cols())),
        tau_(workspace.matrix<T>(plan.n, 1)),
        size_(workspace.matrix<R>(1, 1).data),
        t_{workspace.matrix<R>(plan.n, 1), workspace.matrix<R>(plan.n, 1), size_} {}

  Matrix<T> square() const { return memory_.first_cols(plan_.n); }
  const Matrix<T>& tau() const { return tau_; }
  const Tridiagonal<R>& tridiagonal() const { return t_; }

  /// Of the lower triangle of A, which may be the square itself.
  void reduce(const Matrix<const T>& a, bool keeps_q) const {
    {
      const ProfilingRegion stage("stage::reduce");
      lansy(context_, Symmetry::Hermitian, Norm::Max, Uplo::Lower, a, size_);
      copy_scaled(context_, a, size_, square());
      if (!plan_.has_two_stages) return reduce_to_tridiagonal(context_, square(), t_, tau_);
      symmetrize(context_, Symmetry::Hermitian, Uplo::Lower, square());
      reduce_to_band(context_, memory_, tau_);
    }
    const ProfilingRegion stage("stage::chase");
    chase_bulges(context_, square().as_input(), t_, Sweeps<T>{keeps_q ? square() : Matrix<T>()});
  }

  /// A matrix at this address, in the layout that apply_q wants.
  Matrix<T> vectors_at(void* memory, Index count) const {
    auto* const data = static_cast<T*>(memory);
    return plan_.has_two_stages ? Matrix<T>{data, plan_.n, count, padded(count), 1}
                                : Matrix<T>{data, plan_.n, count, 1, padded(plan_.n)};
  }

  void apply_q(const Matrix<T>& z) const {
    if (plan_.has_two_stages) {
      const ProfilingRegion stage("stage::back_chase");
      apply_sweeps(context_, Sweeps<T>{square()}, z);
    }
    const ProfilingRegion stage("stage::back_reduce");
    const Index offset = plan_.offset(), count = plan_.n - offset;
    ormqr(context_, Side::Left, Op::NoTrans, square().block(offset, 0, count, count).as_input(),
          tau_.first_rows(count).as_input(), z.from(offset, 0));
  }

 private:
  const Context& context_;
  Plan plan_;
  Matrix<T> memory_, tau_;
  R* size_;
  Tridiagonal<R> t_;
};

/// What holds the eigenvectors, and before that the operands of divide and conquer's products.
template <class T>
Index vectors_bytes(Index n, Index count) {
  return max(matrix_bytes<T>(n, count), DivideAndConquer<Real<T>>::buffer_bytes(n));
}

/// Z may lie in the buffer.
template <class T>
void tridiagonal_eigenpairs(const Context& context, const Normalized<Real<T>>& t,
                            const Selection<Real<T>>& wanted, const Matrix<Real<T>>& w, const Matrix<T>& z,
                            void* buffer, const int* skip = nullptr) {
  Workspace workspace(context);
  gather(context, DivideAndConquer<Real<T>>::solve(workspace, t, wanted, w, buffer).right, z, skip);
}

/// With at most `count` vectors.
template <class T>
Index heevdx_workspace(const Context& context, const Eigenproblem<T>& problem,
                       const typename Reduction<T>::Plan& plan, Index count) {
  const Index n = plan.n;
  Index to_reduce = plan.reduce_bytes(context, problem.a),
        to_transform = count > 0 ? plan.apply_bytes(context, count) : 0;
  if (problem.itype != 0) {
    to_reduce = std::max({to_reduce, potrf_workspace<T>(n), hegst_workspace<T>(problem.itype, n)});
    to_transform =
        max(to_transform, problem.itype == 3 ? trmm_workspace<T>(n, count) : trsm_workspace<T>(n, count));
  }
  const Index for_vectors =
      count == 0 ? 0
                 : vectors_bytes<T>(n, count) + max(DivideAndConquer<Real<T>>::bytes_for(n), to_transform);
  return plan.own_bytes() +
         max(to_reduce, Normalized<Real<T>>::bytes_for(n) + max(for_vectors, matrix_bytes<int>(2)));
}

/// C := L^-1 A L^-H or L^H A L in the lower triangle, where B = L L^H.
template <class T>
void to_standard_form(const Context& context, const Eigenproblem<T>& problem, const Matrix<T>& c, int* info) {
  const ProfilingRegion stage("stage::standard_form");
  if (!problem.to_factor.empty()) {
    posv(context, Uplo::Lower, problem.to_factor, Matrix<T>(), info);
    launch_plain("gabbro::hegvd::info", context, 1, OffsetInfo{info, static_cast<int>(c.rows)});
  }
  assign(context, whole(problem.a), c, Band::of(Uplo::Lower));
  hegst(context, problem.itype, Uplo::Lower, c, problem.factor);
}

template <class T>
void from_standard_form(const Context& context, const Eigenproblem<T>& problem, const Matrix<T>& z) {
  const ProfilingRegion stage("stage::standard_form");
  problem.itype == 3
      ? trmm(context, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, T(1), problem.factor, z)
      : trsm(context, Side::Left, Uplo::Lower, Op::ConjTrans, Diag::NonUnit, T(1), problem.factor, z);
}

}  // namespace

template <class Space, class T>
Index heevdx(const ContextFor<Space>& context, Job job, const Range& range, Eigenproblem<T> problem,
             Matrix<Real<T>> w, Matrix<T> z, int* info) {
  // The transpose of an upper triangle is the lower one of the conjugate problem.
  const bool is_upper = problem.uplo == Uplo::Upper, has_vectors = job == Job::Vectors;
  if (is_upper)
    problem.a = problem.a.transposed(), problem.factor = problem.factor.transposed(),
    problem.to_factor = problem.to_factor.transposed();
  const Index n = problem.a.rows, room = has_vectors ? min(w.rows, z.cols) : w.rows;
  if (n == 0) return set_to_zero(context, info), 0;
  const bool has_two_stages = problem.stages == Stages::Fastest
                                  ? EigTuning::prefers_two_stages<T>(context.exec, n, has_vectors)
                                  : problem.stages == Stages::Two;
  const typename Reduction<T>::Plan plan{n, has_two_stages};
  const Index most = range.kind == Range::Kind::Indices ? range.last - range.first + 1 : min(room, n);
  context.reserve(heevdx_workspace(context, problem, plan, has_vectors ? most : 0));
  set_to_zero(context, info);

  Workspace workspace(context);
  const Reduction<T> reduction(workspace, plan);
  if (problem.itype != 0) to_standard_form(context, problem, reduction.square(), info);
  reduction.reduce(problem.itype != 0 ? reduction.square().as_input() : problem.a, has_vectors);

  std::optional<ProfilingRegion> stage(std::in_place, "stage::tridiagonal");
  const auto t = Normalized<Real<T>>::of(workspace, reduction.tridiagonal().as_input(), info);
  const auto wanted = t.select(context, range);
  if (wanted.count > room) launch_plain("gabbro::heevdx::info", context, 1, SetInfo{info, wrong_extents});
  if (wanted.count == 0 || wanted.count > room) return wanted.count;
  if (!has_vectors) return bisect(context, t, wanted, w), wanted.count;
  void* const buffer = workspace.take(vectors_bytes<T>(n, wanted.count));
  const auto vectors = reduction.vectors_at(buffer, wanted.count);
  tridiagonal_eigenpairs(context, t, wanted, w, vectors, buffer);
  stage.reset();

  reduction.apply_q(vectors);
  if (problem.itype != 0) from_standard_form(context, problem, vectors);
  assign(context, whole(is_upper ? vectors.conjugate() : vectors), z.first_cols(wanted.count), {}, info);
  return wanted.count;
}

template <class Space, class T>
void hetrd(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<Real<T>> d, Matrix<Real<T>> e,
           Matrix<T> tau) {
  const Index n = a.rows;
  if (n == 0) return;
  a = reversed_if_upper(uplo, a), tau = reversed_if_upper(uplo, tau.first_rows(n - 1));
  d = reversed_if_upper(uplo, d.first_rows(n)), e = reversed_if_upper(uplo, e.first_rows(n - 1));
  const typename Reduction<T>::Plan plan{n, false};
  context.reserve(plan.own_bytes() + plan.reduce_bytes(context, a.as_input()));
  Workspace workspace(context);
  const Reduction<T> reduction(workspace, plan);
  reduction.reduce(a.as_input(), true);
  assign(context, whole(reduction.square()), a, Band{2, Band::far});
  launch_plain("gabbro::hetrd::results", context, n,
               CopyTridiagonal<T>{reduction.tridiagonal(), reduction.tau(), a, d, e, tau});
}

template <class Space, class T>
void stedc(const ContextFor<Space>& context, Matrix<Real<T>> d, Matrix<const Real<T>> e, Matrix<T> z,
           bool multiplies, int* info) {
  using R = Real<T>;
  const Index n = d.rows;
  if (n == 0) return set_to_zero(context, info);
  const Index buffer_bytes = vectors_bytes<T>(n, multiplies ? n : 0),
              product_bytes = multiplies ? matrix_bytes<T>(n, n) : 0;
  context.reserve(Normalized<R>::bytes_for(n) + buffer_bytes +
                  max(DivideAndConquer<R>::bytes_for(n), product_bytes));
  set_to_zero(context, info);
  Workspace workspace(context);
  const auto t = Normalized<R>::of(workspace, {d.as_input(), e}, info);
  const Selection<R> all{0, t.n};
  void* const buffer = workspace.take(buffer_bytes);
  if (!multiplies) return tridiagonal_eigenpairs(context, t, all, d, z, buffer, info);

  const Matrix<T> vectors{static_cast<T*>(buffer), n, n, 1, padded(n)};
  tridiagonal_eigenpairs(context, t, all, d, vectors, buffer);
  const auto product = workspace.matrix_like(z);
  gemm(context, T(1), z.as_input(), vectors.as_input(), T(0), product);
  assign(context, whole(product), z, {}, info);
}

template Index heevdx(const Context&, Job, const Range&, Eigenproblem<Scalar>, Matrix<Real<Scalar>>,
                      Matrix<Scalar>, int*);
template void hetrd(const Context&, Uplo, Matrix<Scalar>, Matrix<Real<Scalar>>, Matrix<Real<Scalar>>,
                    Matrix<Scalar>);
template void stedc(const Context&, Matrix<Real<Scalar>>, Matrix<const Real<Scalar>>, Matrix<Scalar>, bool,
                    int*);

}  // namespace gabbro::detail
