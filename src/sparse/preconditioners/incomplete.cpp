// Incomplete LU and Cholesky (Meijerink and van der Vorst, 1977). Of a Hermitian matrix, U is D L^H, so the
// two differ only in the pivots they take.
//
// Kokkos Kernels' own takes n integers for each row of the widest wave, and replaces a zero pivot unasked.
#include <sparse/checks.hpp>
#include <sparse/preconditioners/fill.hpp>
#include <sparse/preconditioners/triangle.hpp>

namespace gabbro::detail {
namespace {

/// Compressed rows in order of column.
template <class T>
struct Rows {
  const std::size_t* offsets;
  const int* columns;
  T* values;

  static Rows of(const Held<T, int>& a) { return {a.offsets.data(), a.columns.data(), a.values.data()}; }

  GABBRO_KERNEL std::size_t length(int i) const { return offsets[i + 1] - offsets[i]; }

  /// Null if there is no such entry.
  GABBRO_KERNEL T* find(int i, int j) const {
    std::size_t low = offsets[i], high = offsets[i + 1];
    while (high - low > 1) {
      const std::size_t middle = (low + high) / 2;
      (columns[middle] <= j ? low : high) = middle;
    }
    return columns[low] == j ? values + low : nullptr;
  }
};

template <class T>
struct EliminateRow {
  Rows<T> a, l, u;
  Real<T> boost;  ///< of the diagonal
  bool is_cholesky;
  FirstFault::Notes faults;
  const int* wave = nullptr;

  /// Subtracts a multiple of row j of U from some entries of a factor.
  GABBRO_KERNEL void subtract(const T& multiplier, int j, const Rows<T>& factor, std::size_t first,
                              std::size_t end) const {
    for (auto e = first; e < end; ++e) {
      if (const T* const above = u.find(j, factor.columns[e]))
        multiply_subtract(factor.values[e], multiplier, *above);
    }
  }

  GABBRO_KERNEL void operator()(Index place) const {
    const int i = wave[place];
    const auto entry = [&](int j) { return j < i ? l.find(i, j) : u.find(i, j); };
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      *entry(a.columns[k]) = a.columns[k] == i ? a.values[k] * boost : a.values[k];

    for (auto k = l.offsets[i]; k + 1 < l.offsets[i + 1]; ++k) {
      const int j = l.columns[k];
      const T multiplier = l.values[k] = Divisor<T>::of(u.values[u.offsets[j]])(l.values[k]);
      // Go along the shorter of the two rows and search the other, or a dense row would be walked n times.
      if (u.length(j) <= l.offsets[i + 1] - k + u.length(i)) {
        for (auto e = u.offsets[j] + 1; e < u.offsets[j + 1]; ++e) {
          if (T* const kept = entry(u.columns[e])) multiply_subtract(*kept, multiplier, u.values[e]);
        }
      } else {
        subtract(multiplier, j, l, k + 1, l.offsets[i + 1] - 1);
        subtract(multiplier, j, u, u.offsets[i], u.offsets[i + 1]);
      }
    }
    l.values[l.offsets[i + 1] - 1] = 1;

    T& pivot = u.values[u.offsets[i]];
    if (is_cholesky) pivot = real_part(pivot);
    if (!is_finite(pivot) || (is_cholesky ? real_part(pivot) <= 0 : pivot == T(0))) faults.add(i);
  }
};

template <class T>
Held<T, int> zeros_on(const Context& context, const Graph& graph) {
  const auto size = static_cast<Index>(graph.columns.size());
  Held<T, int> zeros{uploaded(context, graph.offsets), uploaded(context, graph.columns),
                     new_array<T>(context, size), graph.rows()};
  set_to(context, as_column(zeros.values.data(), size), T(0));
  return zeros;
}

}  // namespace

template <class Space, class T>
Inverse<Space, T> incomplete(const ContextFor<Space>& context, const Sparse<const T>& a, int level,
                             double shift, bool is_cholesky) {
  const char* const routine = is_cholesky ? "sparse::ic" : "sparse::ilu";
  check_square(routine, a);
  require(level >= 0, routine, "level is ", level, " but must be 0 or more");
  require(std::isfinite(shift), routine, "shift is ", shift, " but must be finite");
  context.exec.fence();
  const Kokkos::Timer timer;
  const Index n = a.rows;
  if (n == 0) return {0, [](const Context& /*on*/, const T* /*x*/, T* /*y*/) {}};

  const auto sorted = Held<T, int>::of(routine, context, Op::NoTrans, a);
  const Fill fill = fill_of({downloaded(context, sorted.offsets.data(), n + 1),
                             downloaded(context, sorted.columns.data(), sorted.described().size)},
                            level);
  const Graph waves = levels_of(fill.lower);
  const auto order = uploaded(context, waves.columns);
  const auto l = zeros_on<T>(context, fill.lower), u = zeros_on<T>(context, fill.upper);

  const FirstFault fault(context);
  EliminateRow<T> eliminate{Rows<T>::of(sorted), Rows<T>::of(l),
                            Rows<T>::of(u),      static_cast<Real<T>>(1 + shift),
                            is_cholesky,         fault.notes()};
  for (int wave = 0; wave < waves.rows(); ++wave) {
    eliminate.wave = order.data() + waves.offsets[wave];
    for_each("gabbro::sparse::ilu", context,
             static_cast<Index>(waves.offsets[wave + 1] - waves.offsets[wave]), eliminate);
  }
  const auto failed_row = fault.row(context);

  Inverse<Space, T> inverse{
      n, [n, down = triangular_solve(context, Uplo::Lower, l),
          up = triangular_solve(context, Uplo::Upper, u)](const ContextFor<Space>& on, const T* x, T* y) {
        Workspace workspace(on);
        T* const between = workspace.matrix<T>(n, 1).data;
        down(on, x, between), up(on, between, y);
      }};
  note_pivot(inverse, is_cholesky ? "incomplete Cholesky" : "ILU", failed_row,
             is_cholesky ? "not a positive number" : "zero or not finite");
  inverse.seconds = timer.seconds();
  return inverse;
}

template Inverse<Exec, Scalar> incomplete(const Context&, const Sparse<const Scalar>&, int, double, bool);

}  // namespace gabbro::detail
