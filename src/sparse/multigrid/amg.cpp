// The set-up of algebraic multigrid. Each level is planned when it first has values, and new values follow
// that plan.
#include <sparse/formats/merging.hpp>
#include <sparse/multigrid/level.hpp>
#include <sparse/preconditioners/set_up.hpp>

namespace gabbro::detail {
namespace {

constexpr int max_coarsest_order = 4096;
/// Of the step that smooths the prolongator, over the radius. It is the usual 4 / 3, since the radius has a
/// margin.
constexpr double damping = 1.5;

void check_amg_options(const char* routine, const Pattern& a, const sparse::AmgOptions& options) {
  if (options.smoother)
    check_option(routine, "smoother", static_cast<int>(*options.smoother),
                 static_cast<int>(sparse::Smoother::L1Jacobi));
  require(options.degree >= 1, routine, "degree is ", options.degree, " but must be 1 or more");
  require(options.block_size >= 1 && a.rows % options.block_size == 0, routine, "block_size is ",
          options.block_size, " but must be 1 or more, and divide the order of A, which is ", a.rows);
  require(options.threshold >= 0 && options.threshold < 1, routine, "threshold is ", options.threshold,
          " but must be from 0 to under 1");
  require(options.coarsest_order >= 1 && options.coarsest_order <= max_coarsest_order, routine,
          "coarsest_order is ", options.coarsest_order, " but must be from 1 to ", max_coarsest_order);
}

template <class T>
class Hierarchy {
 public:
  Hierarchy(const char* routine, const Context& context, const Pattern& a, const sparse::AmgOptions& options,
            const std::optional<Matrix<const T>>& modes)
      : options_(options),
        merging_(routine, "A", context, a),
        modes_(modes ? given_modes(routine, context, a.rows, options.block_size, *modes)
                     : constant_modes<T>(context, a.rows, options.block_size)) {
    add_level(context, merging_.pattern);
  }

  void check(const char* routine, const Context& context, const Pattern& a) const {
    merging_.check_same(routine, context, a);
  }

  void compute(const Context& context, const Sparse<const T>& given, Inverse<Exec, T>& self) {
    Workspace workspace(context);
    LevelMatrix<T> a{merging_.pattern.view(), merging_.values_of(workspace, given),
                     workspace.matrix<Real<T>>(given.rows, 1).data};
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
      T* const weights = levels_[depth].weights.data();
      const bool has_skew = is_skewed(context, a);
      levels_[depth].smoother =
          options_.smoother.value_or(has_skew ? sparse::Smoother::L1Jacobi : sparse::Smoother::Chebyshev);
      const Weighing weighing = weigh_rows(context, a, depth == 0, levels_[depth]);
      if (weighing.failed_row)
        return note_pivot(self, "AMG", weighing.failed_row,
                          "zero, or the row has an entry that is not finite");
      if (depth == planned_) plan_level(context, a);

      const GridLevel<T>& level = levels_[depth];
      if (level.inverse) invert_coarsest(context, a, weights, level.inverse->full.data());
      const LevelMatrix<T> coarse =
          level.transfer
              ? coarsen(workspace, depth, a, has_skew ? tempered_weights(workspace, a, weights) : weights,
                        weighing.radius)
              : a;
      level.a.keep(context, a.values, weights);
      a = coarse;
    }
    note_pivot(self, "AMG", {});
    self.summary = summary();
  }

  void apply(const Context& context, const Matrix<const T>& x, const Matrix<T>& y) const {
    multigrid_cycle(context, levels_, options_.degree, x, y);
  }
  void apply(const Context& context, const T* x, T* y) const {
    apply(context, as_column(x, merging_.pattern.rows), as_column(y, merging_.pattern.rows));
  }

 private:
  void add_level(const Context& context, const Compressed& pattern) {
    levels_.push_back({{context, pattern, options_.single_precision}, new_array<T>(context, pattern.rows)});
  }

  /// The last level gets an inverse, or a level under it, or if its nodes do not fall into aggregates only a
  /// smoother.
  void plan_level(const Context& context, const LevelMatrix<T>& a) {
    if (a.rows <= options_.coarsest_order) {
      levels_.back().inverse.emplace(context, regular_pattern(context, a.rows, a.rows, a.rows), false);
    } else {
      Workspace workspace(context);
      const Modes<T> modes = planned_ == 0 ? modes_ : levels_[planned_ - 1].transfer->coarse_modes;
      const Connections connections =
          strong_connections(workspace, levels_.back().a.pattern, a.values, levels_.back().weights.data(),
                             modes, options_.threshold, planned_ == 0);
      const Aggregates aggregates = aggregate(workspace, connections);
      if (aggregates.count > 0 && 5 * aggregates.count <= 4 * connections.nodes.rows)
        add_transfer(context,
                     plan_transfer(context, a, connections, aggregates, modes, options_.single_precision));
    }
    ++planned_;
  }

  /// A V-cycle takes more steps with each level that it has. Correcting twice on every other level all but
  /// stops that, for little work as long as the levels shrink fast. The second residual is that of a smooth
  /// x, and would drown in the rounding of a matrix in single precision.
  void add_transfer(const Context& context, const Transfer<T>& transfer) {
    KeptMatrix<T> a = levels_.back().a;
    const bool repeats = planned_ % 2 == 1 && 3 * transfer.coarse.size <= a.pattern.size;
    if (repeats && a.single.size() > 0) a = {context, a.pattern, false};
    add_level(context, transfer.coarse);
    GridLevel<T>& level = levels_[planned_];
    level.a = a, level.transfer = transfer, level.cycles = repeats ? 2 : 1;
  }

  LevelMatrix<T> coarsen(Workspace& workspace, std::size_t depth, const LevelMatrix<T>& a, const T* weights,
                         double radius) const {
    const KeptMatrix<T>& next = levels_[depth + 1].a;
    T* const values = next.buffer(workspace);
    const LevelMatrix<T> coarse{next.pattern.view(), values,
                                workspace.matrix<Real<T>>(next.pattern.rows, 1).data};
    galerkin_product(workspace.context, a, weights, damping / radius, *levels_[depth].transfer, values,
                     coarse.magnitudes);
    return coarse;
  }

  sparse::AmgSummary summary() const {
    sparse::AmgSummary summary;
    double rows = 0, entries = 0;
    for (const GridLevel<T>& level : levels_) {
      summary.levels.push_back({level.a.pattern.rows, level.a.pattern.size});
      rows += static_cast<double>(level.a.pattern.rows), entries += static_cast<double>(level.a.pattern.size);
    }
    if (entries == 0) return summary;
    summary.operator_complexity = entries / static_cast<double>(summary.levels[0].entries);
    summary.grid_complexity = rows / static_cast<double>(summary.levels[0].rows);
    return summary;
  }

  sparse::AmgOptions options_;
  Merging merging_;
  std::vector<GridLevel<T>> levels_;
  std::size_t planned_ = 0;  ///< the levels that are
  Modes<T> modes_;           ///< of the finest
};

}  // namespace

template <class Space, class T>
Inverse<Space, T> amg(const ContextFor<Space>& context, const Sparse<const T>& a,
                      const sparse::AmgOptions& options, std::optional<Matrix<const T>> modes) {
  const char* const routine = "sparse::amg";
  check_square(routine, a);
  check_amg_options(routine, a, options);
  std::shared_ptr<Hierarchy<T>> hierarchy;
  Inverse<Space, T> inverse = set_up(context, a, [&] {
    return hierarchy = std::make_shared<Hierarchy<T>>(routine, context, a, options, modes);
  });
  inverse.apply_to_columns = [hierarchy](const ContextFor<Space>& on, Matrix<const T> x, Matrix<T> y) {
    hierarchy->apply(on, x, y);
  };
  return inverse;
}

template Inverse<Exec, Scalar> amg(const Context&, const Sparse<const Scalar>&, const sparse::AmgOptions&,
                                   std::optional<Matrix<const Scalar>>);

}  // namespace gabbro::detail
