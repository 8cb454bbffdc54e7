// Incomplete LU and Cholesky (Meijerink and van der Vorst, 1977). Of a Hermitian matrix, U is D L^H, so the
// two differ only in the pivots they take.
//
// Kokkos Kernels' own takes n integers for each row of the widest level, and replaces a zero pivot unasked.
#include <sparse/checks.hpp>
#include <sparse/formats/merging.hpp>
#include <sparse/preconditioners/fill.hpp>
#include <sparse/preconditioners/set_up.hpp>
#include <sparse/preconditioners/substitution.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct Factor : Rows {
  T* values;

  GABBRO_KERNEL Index length(int i) const { return (*this)[i].length(); }

  /// Null if there is no such entry.
  GABBRO_KERNEL T* entry(int i, int j) const {
    const Index k = find(i, j);
    return k >= 0 ? values + k : nullptr;
  }
};

template <class T>
struct EliminateRow {
  Factor<const T> a;
  Factor<T> l, u;
  Real<T> boost;  ///< of the diagonal
  bool is_cholesky;
  FirstFault::Notes faults;
  const int* level = nullptr;

  /// Subtracts a multiple of row j of U from some entries of a factor.
  GABBRO_KERNEL void subtract(const T& multiplier, int j, const Factor<T>& factor, Index first,
                              Index end) const {
    for (auto e = first; e < end; ++e) {
      if (const T* const above = u.entry(j, factor.columns[e]))
        multiply_subtract(factor.values[e], multiplier, *above);
    }
  }

  GABBRO_KERNEL void operator()(Index place) const {
    const int i = level[place];
    const auto entry = [&](int j) { return j < i ? l.entry(i, j) : u.entry(i, j); };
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

    T& pivot = u.values[u.offsets[i]];
    if (is_cholesky) pivot = real_part(pivot);
    if (!is_finite(pivot) || (is_cholesky ? real_part(pivot) <= 0 : pivot == T(0))) faults.add(i);
  }
};

template <class T>
class IncompleteFactors {
 public:
  IncompleteFactors(const Context& context, Merging merging, const Fill& fill, double shift, bool is_cholesky)
      : merging_(std::move(merging)),
        l_(uploaded(context, fill.lower)),
        u_(uploaded(context, fill.upper)),
        down_(context, fill.lower, Uplo::Lower, Diag::Unit),
        up_(context, fill.upper, Uplo::Upper, Diag::NonUnit),
        shift_(shift),
        is_cholesky_(is_cholesky) {
    Graph levels = levels_of(fill.lower, Uplo::Lower);
    order_ = uploaded(context, levels.columns), level_starts_ = std::move(levels.offsets);
  }

  void check(const char* routine, const Context& context, const Pattern& a) const {
    merging_.check_same(routine, context, a);
  }

  void compute(const Context& context, const Sparse<const T>& a, Inverse<Exec, T>& self) {
    Workspace workspace(context);
    const auto values = workspace.matrix<T>(l_.size + u_.size, 1);
    set_to(context, values, T(0));
    const FirstFault fault(context);
    EliminateRow<T> eliminate{{merging_.pattern.view(), merging_.values_of(workspace, a)},
                              {l_.view(), values.data},
                              {u_.view(), values.data + l_.size},
                              static_cast<Real<T>>(1 + shift_),
                              is_cholesky_,
                              fault.notes()};
    for (std::size_t level = 0; level + 1 < level_starts_.size(); ++level) {
      eliminate.level = order_.data() + level_starts_[level];
      for_each("gabbro::sparse::ilu", context, level_starts_[level + 1] - level_starts_[level], eliminate);
    }
    down_.load(context, eliminate.l.values), up_.load(context, eliminate.u.values);
    note_pivot(self, is_cholesky_ ? "incomplete Cholesky" : "ILU", fault.row(context),
               is_cholesky_ ? "not a positive number" : "zero or not finite");
  }

  void apply(const Context& context, const T* x, T* y) const {
    down_.solve(context, x, y), up_.solve(context, y, y);
  }

 private:
  Merging merging_;
  Compressed l_, u_;
  Substitution<T> down_, up_;
  Array<int> order_;  ///< of the rows, level by level
  std::vector<Index> level_starts_;
  double shift_;
  bool is_cholesky_;
};

}  // namespace

template <class Space, class T>
Inverse<Space, T> incomplete(const ContextFor<Space>& context, const Sparse<const T>& a, int level,
                             double shift, bool is_cholesky) {
  const char* const routine = is_cholesky ? "sparse::ic" : "sparse::ilu";
  check_square(routine, a);
  require(level >= 0, routine, "level is ", level, " but must be 0 or more");
  require(std::isfinite(shift), routine, "shift is ", shift, " but must be finite");
  return set_up(context, a, [&] {
    const Merging merging(routine, "A", context, a);
    return std::make_shared<IncompleteFactors<T>>(
        context, merging, fill_of(downloaded(context, merging.pattern), level), shift, is_cholesky);
  });
}

template Inverse<Exec, Scalar> incomplete(const Context&, const Sparse<const Scalar>&, int, double, bool);

}  // namespace gabbro::detail
