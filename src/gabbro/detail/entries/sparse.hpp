// The precompiled sparse routines, on descriptors. Each checks its arguments, in the name of `routine`.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>
#include <gabbro/detail/sparse.hpp>
#include <gabbro/sparse/types.hpp>

namespace gabbro::detail {

/// An array of a sparse format that must have a certain length.
void check_array(const char* routine, const char* name, Index length, Index expected);
void check_shape(const char* routine, Index rows, Index cols, Index height);
/// A count that an index type must be able to hold.
void check_fits(const char* routine, const char* what, Index count, std::size_t index_bytes);

template <class Space, class T>
struct SparseMatrices {
  using Input = Sparse<const T>;

  /// op(A), with the columns of each row in order and repeated entries summed.
  static void convert(const char* routine, const ContextFor<Space>& context, Op op, const Input& a,
                      const Wanted<T>& result);
  static void compress(const char* routine, const ContextFor<Space>& context, Matrix<const T> a,
                       const Wanted<T>& result);
  static void expand(const char* routine, const ContextFor<Space>& context, const Input& a, Matrix<T> dense);
  /// With 5 points to a stencil, or with 27 if there is a third extent.
  static void laplace(const char* routine, const ContextFor<Space>& context, Index nx, Index ny,
                      std::optional<Index> nz, const Wanted<T>& result);
};

template <class Space, class T>
struct SparseSums {
  using Input = Sparse<const T>;

  static void add(const char* routine, const ContextFor<Space>& context, T alpha, const Input& a, T beta,
                  const Input& b, const Wanted<T>& result);
  static Real<T> distance(const ContextFor<Space>& context, const Input& a, const Input& b);
};

template <class Space, class T>
void spgemm(const ContextFor<Space>& context, const Sparse<const T>& a, const Sparse<const T>& b,
            const Wanted<T>& result);

/// Queues the values of an assembled matrix, from those of its coordinates.
template <class Space, class T>
using Reassemble =
    std::function<void(const ContextFor<Space>& context, Matrix<const T> values, T* assembled)>;
template <class Space, class T>
Reassemble<Space, T> assemble(const ContextFor<Space>& context, const Sparse<const T>& coordinates,
                              sparse::Negative negative, const Wanted<T>& result);

template <class Space, class T>
struct SparseScaling {
  /// A := diag(left) A diag(right).
  static void scale(const ContextFor<Space>& context, sparse::Scale how, const Sparse<T>& a, Real<T>* left,
                    Real<T>* right);
  static void scale_rows(const char* routine, const ContextFor<Space>& context, Matrix<const Real<T>> factors,
                         Matrix<T> b);
};

template <class Space, class T>
void spmv(const ContextFor<Space>& context, T alpha, const Sparse<const T>& a, Matrix<const T> x, T beta,
          Matrix<T> y);

/// The vectors that share one pass over a matrix.
inline constexpr int max_columns = 8;

/// Queues y := f(x), on contiguous vectors.
template <class Space, class T>
using Apply = std::function<void(const ContextFor<Space>& context, const T* x, T* y)>;

/// A callable, or without one the matrix.
template <class Space, class T>
struct Operator {
  Sparse<const T> matrix{};  ///< of a callable, only the extents
  Apply<Space, T> apply{};
};

/// A preconditioner. Without `apply` it is the identity.
template <class Space, class T>
struct Inverse {
  Index order = 0;
  Apply<Space, T> apply{};
  const T* diagonal = nullptr;  ///< if all that it does is multiply by this
  Index failed_row = 0;
  std::string failure{};
  double seconds = 0;
  /// If it is there, `apply` for up to max_columns vectors at once.
  std::function<void(const ContextFor<Space>& context, Matrix<const T> x, Matrix<T> y)> apply_to_columns{};
  /// Takes new values of the matrix, and notes the outcome in `self`.
  std::function<void(const ContextFor<Space>& context, const Sparse<const T>& a, Inverse& self)> update{};
  sparse::AmgSummary summary{};
};

template <class Space, class T>
Inverse<Space, T> jacobi(const ContextFor<Space>& context, const Sparse<const T>& a);
template <class Space, class T>
Inverse<Space, T> block_jacobi(const ContextFor<Space>& context, const Sparse<const T>& a, Index block_size);
template <class Space, class T>
Inverse<Space, T> incomplete(const ContextFor<Space>& context, const Sparse<const T>& a, int level,
                             double shift, bool is_cholesky);
template <class Space, class T>
Inverse<Space, T> triangle(const ContextFor<Space>& context, Uplo uplo, Op op, Diag diag,
                           const Sparse<const T>& a);
/// Without `modes`, the near-null vectors are constant in each unknown of a node.
template <class Space, class T>
Inverse<Space, T> amg(const ContextFor<Space>& context, const Sparse<const T>& a,
                      const sparse::AmgOptions& options, std::optional<Matrix<const T>> modes);

template <class T>
struct NamedVector {
  const char* name;
  Matrix<T> entries;
};
template <class Space, class T>
void precondition(const char* routine, const ContextFor<Space>& context, const Inverse<Space, T>& m,
                  const NamedVector<const T>& input, const NamedVector<T>& output);

template <class Space, class T>
struct System {
  Operator<Space, T> a;
  std::optional<Operator<Space, T>> adjoint;
  Inverse<Space, T> inverse;
  Matrix<const T> b;
  Matrix<T> x;
};

/// A report for each column of b.
template <class Space, class T>
std::vector<sparse::Report> solve(const Space& exec, sparse::Method method, System<Space, T> system,
                                  const sparse::Options& options);

/// Systems that share a pattern. Each has a row of the matrices.
template <class T>
struct BatchedSystems {
  Pattern pattern;
  Matrix<const T> values, b;
  Matrix<T> x;
  Matrix<sparse::Outcome> outcomes;
};
template <class Space, class T>
void solve_batch(const char* routine, const ContextFor<Space>& context, sparse::Method method,
                 const BatchedSystems<T>& systems, const sparse::Options& options);

/// A x = w x, or with a B, A x = w B x.
template <class Space, class T>
struct Pencil {
  Operator<Space, T> a;
  std::optional<Operator<Space, T>> b;
};
template <class Space, class T>
sparse::Report lobpcg(const ContextFor<Space>& context, sparse::Which which, const Pencil<Space, T>& pencil,
                      const Inverse<Space, T>& inverse, Matrix<Real<T>> values, Matrix<T> x,
                      const sparse::Options& options);

}  // namespace gabbro::detail
