// Many right-hand sides of one tridiagonal matrix. A team holds whole columns in scratch, so B is read once
// and written once, and it divides by each pivot once for all of them.
#include <batched/band/solvers.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A step of L, and a row of U with its Divisor. That row has been multiplied by the scale.
template <class T>
struct FactoredRow {
  T multiplier, reciprocal, upper, fill;
  float scale;  ///< 1 or 1 / epsilon
  int swaps;
};

template <class T>
struct LuRows {
  DiagonalBatches<const T> a;
  Batch<const int> ipiv;

  KOKKOS_FUNCTION const Batch<const T>& diagonals() const { return a.d; }
  GABBRO_KERNEL FactoredRow<T> operator()(Index b, int k, int n) const {
    const auto divide = Divisor<T>::of(a.d[b](k, 0));
    const auto element = [&](const Batch<const T>& x, int length) { return k < length ? x[b](k, 0) : T(0); };
    return {element(a.dl, n - 1),
            divide.reciprocal,
            divide.scale * element(a.du, n - 1),
            divide.scale * element(a.du2, n - 2),
            static_cast<float>(divide.scale),
            k + 1 < n && ipiv[b](k, 0) != k + 1};
  }
};

template <class T>
struct LdlRows {
  Batch<const Real<T>> d;
  Batch<const T> e;

  KOKKOS_FUNCTION const Batch<const Real<T>>& diagonals() const { return d; }
  GABBRO_KERNEL FactoredRow<T> operator()(Index b, int k, int n) const {
    const Real<T> pivot = d[b](k, 0);
    const auto divide = Divisor<Real<T>>::of(pivot);
    const T l = k + 1 < n ? small::value(e[b], k, 0) : T(0);
    return {l,
            T(divide.reciprocal),
            divide.scale * pivot * conjugate_if(true, l),
            T(0),
            static_cast<float>(divide.scale),
            0};
  }
};

/// How a team's scratch is divided: the rows of the factors, a pointer to each column, and the columns.
template <class T>
struct ColumnLayout {
  static constexpr int together = 8;  ///< rows that are in registers at a time
  static constexpr int min_columns = 8, max_columns = 128;
  int rows, columns = max_columns;

  explicit ColumnLayout(Index n) : rows(static_cast<int>(round_up(min<Index>(n, 1 << 16), together))) {
    while (columns > min_columns && !fits()) columns /= 2;
  }
  KOKKOS_FUNCTION int pitch() const { return rows + 1; }
  std::size_t bytes() const {
    return rows * sizeof(FactoredRow<T>) + columns * (sizeof(T*) + pitch() * sizeof(T));
  }
  bool fits() const { return bytes() <= SmallTuning::column_bytes; }
};

template <class T, class Rows>
struct SolveWholeColumns {
  static constexpr int threads = SmallTuning::column_threads, resident = SmallTuning::column_residents,
                       together = ColumnLayout<T>::together;
  struct alignas(16) Scratch {
    char bytes[SmallTuning::column_bytes];
  };
  Rows factors;
  Batch<T> b;
  ColumnLayout<T> layout{b.first.rows};
  Index columns_each = b.first.cols * (b.count / factors.diagonals().count);  ///< of a matrix
  /// A team takes a few blocks of columns with one copy of the factors, if there are enough teams even so.
  Index span = layout.columns *
               std::clamp<Index>(
                   b.count * b.first.cols / (Index{SmallTuning::min_column_teams} * layout.columns), 1, 16);
  int teams_each = static_cast<int>((columns_each + span - 1) / span);

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto* const rows = reinterpret_cast<FactoredRow<T>*>(scratch_of<Scratch>(member).bytes);
    auto* const pointers = reinterpret_cast<T**>(rows + layout.rows);
    auto* const values = reinterpret_cast<T*>(pointers + layout.columns);
    const int rank = member.team_rank(), matrix = member.league_rank() / teams_each;
    const auto n = static_cast<int>(factors.diagonals()[matrix].rows);
    if (n == 0) return;
    for (int k = rank; k < layout.rows; k += threads)
      rows[k] = k < n ? factors(matrix, k, n) : FactoredRow<T>();

    const Index begin = member.league_rank() % teams_each * span;
    for (Index first = begin; first < min(begin + span, columns_each); first += layout.columns) {
      for (int s = rank; s < layout.columns; s += threads) {
        pointers[s] = column_at(matrix, first + s);
        for (int k = n; k < layout.pitch(); ++k) values[s * layout.pitch() + k] = 0;
      }
      backend::barrier(member);
      for_each_element(rank, pointers, values, n,
                       [](T* near, const T* far) { backend::copy_async<1>(near, far, true); });
      backend::commit_copies();
      backend::await_copies<0>();
      backend::barrier(member);
      for (int s = scattered_rank(member, threads); s < layout.columns; s += threads) {
        if (pointers[s] != nullptr) solve(rows, round_up(n, together), values + s * layout.pitch());
      }
      backend::barrier(member);
      for_each_element(rank, pointers, values, n,
                       [](const T* near, T* far) { *backend::as_global(far) = *near; });
      backend::barrier(member);
    }
  }

 private:
  /// Null if there is none.
  GABBRO_KERNEL T* column_at(int matrix, Index column) const {
    if (column >= columns_each) return nullptr;
    const Index passed = column < b.first.cols ? 0 : column / b.first.cols,
                j = column - passed * b.first.cols;
    const auto sides = b[matrix + passed];
    return j < sides.cols ? sides.address(0, j) : nullptr;
  }

  /// Calls f(in scratch, in B), with neighbouring threads on neighbours in B.
  template <class F>
  GABBRO_KERNEL void for_each_element(int rank, T* const* pointers, T* values, int n, const F& f) const {
    const Index stride = b.first.row_stride;
    const bool is_across = b.first.cols > 1 ? !b.first.by_columns() : stride != 1;
    const int sharers = is_across ? max(threads / layout.columns, 1) : min(int{threads}, 32),
              columns = threads / sharers;
    const int top = is_across ? rank / columns : rank % sharers;
    GABBRO_KEEP_LOOP
    for (int s = is_across ? rank % columns : rank / sharers; s < layout.columns; s += columns) {
      if (pointers[s] == nullptr) continue;
      T *near = values + s * layout.pitch() + top, *far = pointers[s] + top * stride;
      GABBRO_UNROLL_BY_4
      for (int k = top; k < n; k += sharers, near += sharers, far += sharers * stride) f(near, far);
    }
  }

  /// Several rows are read before any is written, so that only the arithmetic is waited for.
  GABBRO_KERNEL static void solve(const FactoredRow<T>* rows, int n, T* column) {
    T carry = column[0], x[together];
    GABBRO_KEEP_LOOP
    for (int k = 0; k < n; k += together) {
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        const FactoredRow<T>& row = rows[k + e];
        T next = column[k + e + 1];
        small::lower_step(row.multiplier, row.swaps != 0, carry, next);
        x[e] = carry * Real<T>(row.scale), carry = next;
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) column[k + e] = x[e];
    }
    T x1 = 0, x2 = 0;
    GABBRO_KEEP_LOOP
    for (int k = n - together; k >= 0; k -= together) {
      GABBRO_UNROLL
      for (int e = together - 1; e >= 0; --e) {
        const FactoredRow<T>& row = rows[k + e];
        x[e] = (column[k + e] - row.fill * x2 - row.upper * x1) * row.reciprocal;
        x2 = x1, x1 = x[e];
      }
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) column[k + e] = x[e];
    }
  }
};

template <class T, class Rows>
void solve_with_rows(const Context& context, const Rows& factors, const Batch<T>& b) {
  using Kernel = SolveWholeColumns<T, Rows>;
  const Kernel kernel{factors, b};
  launch<Kernel, typename Kernel::Scratch>("gabbro::tridiagonal::columns", context,
                                           factors.diagonals().count * kernel.teams_each, kernel,
                                           {0, sizeof(typename Kernel::Scratch) - kernel.layout.bytes()});
}

}  // namespace

template <class T>
bool suits_whole_columns(Index matrices, const Batch<T>& b) {
  return !b.empty() && b.first.cols * (b.count / matrices) >= 16 && ColumnLayout<T>(b.first.rows).fits() &&
         !(matrices > 1 && b.is_interleaved());
}

template <class T>
void solve_whole_columns(const Context& context, const DiagonalBatches<const T>& a,
                         const Batch<const int>& ipiv, const Batch<T>& b) {
  solve_with_rows(context, LuRows<T>{a, ipiv}, b);
}
template <class T>
void solve_whole_columns(const Context& context, const Batch<const Real<T>>& d, const Batch<const T>& e,
                         const Batch<T>& b) {
  solve_with_rows(context, LdlRows<T>{d, e}, b);
}

template bool suits_whole_columns(Index, const Batch<Scalar>&);
template void solve_whole_columns(const Context&, const DiagonalBatches<const Scalar>&,
                                  const Batch<const int>&, const Batch<Scalar>&);
template void solve_whole_columns(const Context&, const Batch<const Real<Scalar>>&,
                                  const Batch<const Scalar>&, const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
