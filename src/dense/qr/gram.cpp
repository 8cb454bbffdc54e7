// Householder's QR sums over all rows for each column. One product, G = A^H A, stands for all those sums: its
// Cholesky factor is R but for the signs of the rows, and an LU factorization without pivoting gives the
// reflectors, A - (R; 0) = V U (Ballard and others, 2014). Each sign is chosen as larfg chooses it, so V, tau
// and R are LAPACK's.
//
// With A's columns scaled to unit length, the rounding of G costs orthogonality in proportion to the trace of
// G^-1. That is the number of columns if they are orthogonal, and a panel is refused if it is half as much
// again.
#include <algorithm>
#include <dense/qr/gram.hpp>
#include <kernels/cyclic.hpp>
#include <kernels/grid_reduction.hpp>
#include <kernels/reflector.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A^H A in parts, one for each team. Its groups of lanes take runs of rows in turn.
template <class T>
struct SumProducts {
  static constexpr int groups = 4, threads = 32 * groups, resident = 1, width = Tuning::panel_width<T>,
                       run = 32;
  using Product = backend::PatchProduct<T>;
  struct Scratch {
    T sums[groups][width * width];
  };
  /// As Product takes an operand: transposed, and with zeros beyond its edges.
  struct Operand {
    Matrix<T> a;
    bool conjugates;

    GABBRO_KERNEL T value(int j, int i) const {
      return conjugate_if(conjugates, i < a.rows && j < a.cols ? a(i, j) : T(0));
    }
  };

  Matrix<T> a;
  Matrix<T> parts;  ///< Each is a column, which holds its rows one after another.

  static Index teams_for(Index rows) {
    return min(ceil_div(rows, groups * run), std::clamp<Index>(rows / 1024, 32, 128));
  }

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), group = rank / 32, lane = rank % 32;
    typename Product::Sum sum[width / 8][width / 4] = {};
    for (Index i = (Index{member.league_rank()} * groups + group) * run; i < a.rows;
         i += parts.cols * groups * run)
      Product::template add<run>(sum, lane, Operand{a.from(i, 0), true}, Operand{a.from(i, 0), false});
    GABBRO_UNROLL
    for (int i = 0; i < width / 8; ++i) {
      GABBRO_UNROLL
      for (int j = 0; j < width / 4; ++j) {
        scratch.sums[group][(8 * i + Product::row_of(lane)) * width + Product::col_of(lane) +
                            Product::col_offset(j)] = static_cast<T>(sum[i][j]);
      }
    }
    backend::barrier(member);
    const auto& [first, second, third, fourth] = scratch.sums;
    for (int e = rank; e < width * width; e += threads)
      parts(e, member.league_rank()) = (first[e] + second[e]) + (third[e] + fourth[e]);
  }
};

/// Both factorizations of the square on the diagonal, by one team. One group of lanes eliminates in G, and
/// another a step behind it in A. A lane holds a column and shifts it up at each step, so all steps are the
/// same code.
template <class T>
struct FactorSquare {
  using R = Real<T>;
  static constexpr int threads = 256, resident = 1, width = Tuning::panel_width<T>;
  static constexpr R epsilon = std::numeric_limits<R>::epsilon();
  struct Scratch {
    alignas(16) T of_g[2][width], of_a[2][width];  ///< from the pivot on: G's row and A's column, in turns
    T gram[width][width + 1];                      ///< becomes its Cholesky factor
    T factors[width][width + 1], u[width][width + 1];  ///< R and V as LAPACK stores them
    R trace;
    bool is_triangular;
  };

  Matrix<T> parts, a, tau, v, u;
  int* is_done;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), cols = static_cast<int>(a.cols), j = rank % 32;
    const bool has_g = rank < width, has_a = rank >= 32 && rank < 32 + width;
    T x[width];
    GABBRO_UNROLL
    for (int i = 0; i < width; ++i) x[i] = has_a && i < cols && j < cols ? a(i, j) : T(0);
    add_parts(rank, scratch);
    backend::barrier(member);

    const R squares = has_g && j < cols ? real_part(scratch.gram[j][j]) : R(1);
    Conditioning own{squares, squares > 4 * width * min_ordinary<R> && 4 * squares < max_ordinary<R>};
    if (has_g) {
      GABBRO_UNROLL
      for (int i = 0; i < width; ++i) x[i] = i <= j ? scratch.gram[i][j] : conjugate(scratch.gram[j][i]);
      scratch.of_g[0][j] = x[0];
    }
    if (rank == 32) share_column(scratch.of_a[0], x), scratch.is_triangular = false;
    GABBRO_KEEP_LOOP
    for (int k = 0; k <= cols; ++k) {
      backend::barrier(member);
      if (has_g && k < cols) cholesky_step(scratch, x, j, k, own);
      if (has_a && k > 0) lu_step(scratch, x, j, k - 1);
    }
    if (rank < 32) {
      const R trace = sum_across<1, 32>(own.suits ? own.trace : R(4 * width), rank);
      if (rank == 0) scratch.trace = trace;
    }
    backend::barrier(member);
    const bool passes = scratch.trace <= R(1.5) * static_cast<R>(cols) && !scratch.is_triangular;
    if (rank == 0) *is_done = passes ? 1 : 0;
    if (passes) store(rank, scratch);
  }

 private:
  /// What a lane knows about its column of G.
  struct Conditioning {
    R squares;
    bool suits;
    R length = std::sqrt(squares), weight = 0, trace = 0;
  };

  GABBRO_KERNEL void add_parts(int rank, Scratch& scratch) const {
    constexpr int each = width * width / threads, together = min<int>(256 / sizeof(T) / each, 8);
    T sums[each] = {};
    for (Index first = 0; first < parts.cols; first += together) {
      T terms[together][each];
      GABBRO_UNROLL
      for (int e = 0; e < together * each; ++e) {
        const int place = e % each * threads + rank;
        const bool counts = (first + e / each < parts.cols) & (place / width <= place % width);
        terms[e / each][e % each] = counts ? parts(place, first + e / each) : T(0);
      }
      GABBRO_UNROLL
      for (int e = 0; e < together * each; ++e) sums[e % each] += terms[e / each][e % each];
    }
    GABBRO_UNROLL
    for (int e = 0; e < each; ++e) scratch.gram[(e * threads + rank) / width][rank % width] = sums[e];
  }

  /// The pivot's own column is negated, not cleared. From then on it is the pivot times a column of the
  /// inverse of G's unit lower factor, whose rows give the trace of G^-1.
  GABBRO_KERNEL static void cholesky_step(Scratch& scratch, T (&x)[width], int j, int k, Conditioning& own) {
    const T* const row = scratch.of_g[k % 2];
    const R pivot = real_part(row[0]), root = backend::ordinary_inverse_root(pivot);
    const T r = (j == k ? T(pivot) : x[0]) * root, share = j == k ? T(2) : r * root;
    GABBRO_UNROLL
    for (int i = 1; i < width; ++i) multiply_subtract(x[i - 1] = x[i], conjugate(row[i]), share);
    scratch.of_g[(k + 1) % 2][static_cast<unsigned>(j - k - 1) % width] = x[0];
    scratch.gram[k][j] = r;
    if (j == k) own.suits &= 4 * width * pivot > own.squares, own.weight = own.length * root * root;
    own.trace += squared(r * own.weight);
  }

  GABBRO_KERNEL static void lu_step(Scratch& scratch, T (&x)[width], int j, int k) {
    const T* const column = scratch.of_a[k % 2];
    const R sign = -std::copysign(R(1), real_part(column[0])), norm = real_part(scratch.gram[k][k]);
    const T r = scratch.gram[k][j] * sign, inverse = invert(column[0] - norm * sign);
    const T element = x[0] - r, share = element * inverse;
    GABBRO_UNROLL
    for (int i = 1; i < width; ++i) multiply_subtract(x[i - 1] = x[i], column[i], share);
    if (j == k + 1) share_column(scratch.of_a[(k + 1) % 2], x);
    if (j >= k) scratch.factors[k][j] = r, scratch.u[k][j] = element;
    if (j > k) scratch.factors[j][k] = column[j - k] * inverse;
    // To LAPACK, a column with nothing under its diagonal needs no reflector. G cannot tell that it has none.
    if (j == k && squared(column[0]) > (1 - 256 * epsilon) * norm * norm) scratch.is_triangular = true;
  }

  GABBRO_KERNEL static void share_column(T (&shared)[width], const T (&x)[width]) {
    GABBRO_UNROLL
    for (int i = 0; i < width; ++i) shared[i] = x[i];
  }

  GABBRO_KERNEL void store(int rank, const Scratch& scratch) const {
    for (int i = rank % width, j = rank / width; i < a.cols && j < a.cols; j += threads / width) {
      const T element = a(i, j) = scratch.factors[i][j];
      if (i <= j) u(i, j) = scratch.u[i][j];
      if (i == j) tau(j, 0) = -scratch.u[i][j] * backend::reciprocal(real_part(element));
      if (v.data != nullptr) v(i, j) = i > j ? element : T(i == j ? 1 : 0);
    }
  }
};

/// The rest of V is that of A U^-1, a row to a thread. The first team finds T = -U R^-1 V^-H in the same way.
template <class T>
struct SolveRows {
  static constexpr int threads = 64, resident = 1, width = Tuning::panel_width<T>;
  using Triangle = T[width][width + 2];  ///< an upper one by rows, with reciprocals on its diagonal
  struct Scratch {
    alignas(16) Triangle triangles[2];
  };

  Matrix<T> u, a;
  Block<T> block;
  const int* is_done;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (*is_done == 0) return;
    auto& [first, second] = scratch_of<Scratch>(member).triangles;
    const bool finds_t = member.league_rank() == 0;
    if (finds_t && block.t.data == nullptr) return;
    const auto from = finds_t ? u : a.from(a.cols, 0), to = finds_t ? block.t : from;
    const Index i =
        finds_t ? member.team_rank() : Index{member.league_rank() - 1} * threads + member.team_rank();
    const int begin = finds_t ? member.team_rank() : 0, end = i < from.rows ? static_cast<int>(a.cols) : 0;
    T x[width];
    for_each(from, i, [&](int j, const T* element) { x[j] = j >= begin && j < end ? *element : T(0); });
    load(member, finds_t ? a : u, first);
    if (finds_t) load(member, a.transposed(), second);
    backend::barrier(member);
    if (const int k = member.team_rank(); k < width) first[k][k] = k < a.cols ? invert(first[k][k]) : T(0);
    for (int e = member.team_rank(); finds_t && e < width * width; e += threads)
      second[e / width][e % width] = e / width == e % width ? T(1) : conjugate(second[e / width][e % width]);
    backend::barrier(member);

    GABBRO_KEEP_LOOP
    for (int turn = 0; turn < (finds_t ? 2 : 1); ++turn) solve(x, turn == 0 ? first : second);
    const auto store = [&](int j, T* element) {
      if (j < end) *element = finds_t ? T(0) - x[j] : x[j];
    };
    for_each(to, i, store);
    if (!finds_t && block.v.data != nullptr) for_each(block.v, a.cols + i, store);
  }

 private:
  template <class F>
  GABBRO_KERNEL static void for_each(const Matrix<T>& m, Index row, const F& f) {
    T* element = m.address(row, 0);
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j, element += m.col_stride) f(j, element);
  }

  GABBRO_KERNEL void load(const Member& member, const Matrix<T>& m, Triangle& triangle) const {
    const auto order = static_cast<int>(a.cols);
    for_each_address<threads, width, width>(
        member.team_rank(), m, order, order,
        [&](int i, int j, const T* element) { triangle[i][j] = i <= j && j < order ? *element : T(0); });
  }

  GABBRO_KERNEL static void solve(T (&x)[width], const Triangle& triangle) {
    GABBRO_UNROLL
    for (int k = 0; k < width; ++k) {
      x[k] *= triangle[k][k];
      GABBRO_UNROLL
      for (int j = k + 1; j < width; ++j) multiply_subtract(x[j], x[k], triangle[k][j]);
    }
  }
};

}  // namespace

template <class T>
Index gram_workspace(Index rows) {
  constexpr int width = Tuning::panel_width<T>;
  return matrix_bytes<int>(1) + matrix_bytes<T>(width, width) +
         matrix_bytes<T>(width * width, SumProducts<T>::teams_for(rows));
}

template <class T>
const int* try_from_gram(Workspace& workspace, const Matrix<T>& a, const Matrix<T>& tau,
                         const Block<T>& block) {
  constexpr int width = Tuning::panel_width<T>;
  int* const is_done = workspace.matrix<int>(1, 1).data;
  const auto u = workspace.matrix<T>(a.cols, a.cols);
  const auto parts = workspace.matrix<T>(width * width, SumProducts<T>::teams_for(a.rows));
  const auto run = [&](const char* label, Index teams, auto kernel) {
    launch<decltype(kernel), typename decltype(kernel)::Scratch>(label, workspace.context, teams, kernel);
  };
  run("gabbro::qr::gram", parts.cols, SumProducts<T>{a, parts});
  run("gabbro::qr::square", 1, FactorSquare<T>{parts, a, tau, block.v, u, is_done});
  run("gabbro::qr::rows", 1 + ceil_div(a.rows - a.cols, SolveRows<T>::threads),
      SolveRows<T>{u, a, block, is_done});
  return is_done;
}

template Index gram_workspace<Scalar>(Index);
template const int* try_from_gram(Workspace&, const Matrix<Scalar>&, const Matrix<Scalar>&,
                                  const Block<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
