// The prolongator of smoothed aggregation, and the coarse matrix that it gives.
//
// The modes B of an aggregate are Q R. The tentative prolongator has Q = B R^-1 there, and the coarse modes
// are R. One step of Jacobi smooths it. In that step a weak neighbour counts as if it were in the row's own
// aggregate, so P does not spread along weak connections, and still gives back all the modes. For one
// constant mode, this is the usual filtered matrix, whose weak entries are added to the diagonal.
#include <sparse/formats/product.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// R and its inverse for one aggregate, by Cholesky QR in double precision. A mode that depends on those
/// before it, as a rotation does in an aggregate of one node, gets a row of zeros in both.
template <class T>
struct FactorModes {
  using Wide = InPrecision<double, T>;
  static constexpr double eps = std::numeric_limits<Real<T>>::epsilon(),
                          negligible = max(1e-12, 1e6 * eps * eps);

  Rows members;
  Index block;
  const bool* is_coupled;
  Matrix<const T> modes;
  Wide* work;
  T *factors, *inverses;

  template <class U>
  GABBRO_KERNEL Matrix<U> square(U* all, Index aggregate) const {
    return {all + aggregate * modes.cols * modes.cols, modes.cols, modes.cols, modes.cols, 1};
  }

  GABBRO_KERNEL Wide inner_product(Index aggregate, Index c, Index d) const {
    const Span nodes = members[aggregate];
    Wide sum(0);
    for (Index e = nodes.first; e < nodes.end; ++e) {
      for (Index i = members.columns[e] * block; i < (members.columns[e] + 1) * block; ++i) {
        if (is_coupled[i])
          sum += times_conjugate(rounded_to<Wide>(modes(i, d)), rounded_to<Wide>(modes(i, c)));
      }
    }
    return sum;
  }

  GABBRO_KERNEL void operator()(Index aggregate) const {
    const Matrix<Wide> r = square(work, aggregate);
    const Index count = modes.cols;
    for (Index c = 0; c < count; ++c) {
      double scale = 0;
      for (Index d = c; d < count; ++d) {
        const Wide whole = inner_product(aggregate, c, d);
        Wide rest = whole;
        for (Index e = 0; e < c; ++e) rest -= times_conjugate(r(e, d), r(e, c));
        if (d == c && real_part(rest) > negligible * real_part(whole)) scale = 1 / std::sqrt(real_part(rest));
        r(c, d) = rest * scale;
      }
    }
    store(r, square(factors, aggregate));
    invert(r);
    store(r, square(inverses, aggregate));
  }

  GABBRO_KERNEL static void invert(const Matrix<Wide>& r) {
    for (Index d = 0; d < r.cols; ++d) {
      const double inverse = real_part(r(d, d)) > 0 ? 1 / real_part(r(d, d)) : 0;
      for (Index c = 0; c < d; ++c) {
        Wide sum(0);
        for (Index e = c; e < d; ++e) sum -= r(c, e) * r(e, d);
        r(c, d) = sum * inverse;
      }
      r(d, d) = inverse;
    }
  }

  GABBRO_KERNEL static void store(const Matrix<Wide>& r, const Matrix<T>& to) {
    for (Index c = 0; c < r.rows; ++c) {
      for (Index d = 0; d < r.cols; ++d) to(c, d) = c <= d ? rounded_to<T>(r(c, d)) : T(0);
    }
  }
};

struct FindTargets {
  Rows a, nodes;
  int block;
  const float* strengths;
  const bool* is_coupled;
  const int* aggregates;
  int* targets;
  bool spreads = true;  ///< or else every connection counts as weak

  GABBRO_KERNEL void operator()(Index i) const {
    const Span row = a[i];
    const int node = static_cast<int>(i) / block, own = is_coupled[i] ? aggregates[node] : -1;
    for (Index k = row.first; k < row.end; ++k) {
      const int j = a.columns[k], other = block == 1 ? j : j / block;
      const bool is_strong = spreads && strengths[block == 1 ? k : nodes.find(node, other)] != 0;
      targets[k] = own < 0 || !is_coupled[j]             ? -1
                   : is_strong && aggregates[other] >= 0 ? aggregates[other]
                                                         : own;
    }
  }
};

/// What an entry of I - damping W A adds to P, for sum_terms.
template <class T>
struct ProlongatorTerms {
  LevelMatrix<T> a;
  const T* weights;
  Real<T> damping;
  const int* targets;
  Matrix<const T> modes;
  const T* inverses;

  template <class Add>
  GABBRO_KERNEL void operator()(const Lane& lane, Index k, const Add& add) const {
    const int j = a.columns[k], count = static_cast<int>(modes.cols), first = targets[k] * count;
    if (first < 0) return;
    const T entry = T(j == lane.item ? 1 : 0) - damping * (weights[lane.item] * a.values[k]);
    if (count == 1 && lane.rank == 0) return add(first, entry * (modes.data[j] * inverses[first]));
    for (int c = lane.rank; c < count; c += lane.count) {
      T tentative(0);
      for (int e = 0; e <= c; ++e)
        multiply_add(tentative, modes(j, e), inverses[Index{first + e} * count + c]);
      add(first + c, entry * tentative);
    }
  }
};

/// R := P^H, and the coarse magnitudes.
template <class T>
struct RestrictRow {
  using Scratch = char;

  Rows p, r;
  const T* p_values;
  T* r_values;
  const Real<T>* fine;
  Real<T>* coarse;

  GABBRO_KERNEL void operator()(const Lane& lane, Scratch& /*scratch*/) const {
    const Span row = lane.has_item ? r[lane.item] : Span();
    Real<T> sum = 0;
    for (Index k = row.first + lane.rank; k < row.end; k += lane.count) {
      const int i = r.columns[k];
      const T entry = p_values[p.find(i, static_cast<int>(lane.item))];
      r_values[k] = conjugate(entry), sum += squared(entry) * fine[i];
    }
    sum = lane.sum(sum);
    if (lane.has_item && lane.rank == 0) coarse[lane.item] = sum;
  }
};

template <class T>
void factor_modes(const Context& context, const Connections& connections, const Aggregates& aggregates,
                  const Transfer<T>& transfer) {
  const Index nodes = connections.nodes.rows;
  Workspace workspace(context);
  Index* const singles = workspace.matrix<Index>(nodes + 1, 1).data;
  for_each(
      "gabbro::sparse::amg::members", context, nodes + 1, GABBRO_LAMBDA(Index i) { singles[i] = i; });
  const Compressed members =
      transposed_pattern(context, {singles, aggregates.of_node, nodes, aggregates.count, nodes});
  for_each(
      "gabbro::sparse::amg::modes", context, aggregates.count,
      FactorModes<T>{members.view(), transfer.modes.block, connections.is_coupled, transfer.modes.matrix(),
                     workspace.matrix<InPrecision<double, T>>(size_of(transfer.inverses), 1).data,
                     transfer.coarse_modes.entries.data(), transfer.inverses.data()});
  context.exec.fence();
}

}  // namespace

template <class T>
Transfer<T> plan_transfer(const Context& context, const Rows& a, const Connections& connections,
                          const Aggregates& aggregates, const Modes<T>& modes, bool is_single) {
  const Index count = modes.count, order = aggregates.count * count;
  check_fits("sparse::amg", "rows on a coarse level", order, sizeof(int));
  Transfer<T> transfer;
  transfer.modes = modes, transfer.coarse_modes = {count, count, new_array<T>(context, order * count)};
  transfer.targets = new_array<int>(context, a.size),
  transfer.inverses = new_array<T>(context, order * count);
  factor_modes(context, connections, aggregates, transfer);

  FindTargets find{a,
                   connections.nodes.view(),
                   static_cast<int>(modes.block),
                   connections.strengths,
                   connections.is_coupled,
                   aggregates.of_node,
                   transfer.targets.data()};
  const Rows filtered{a.offsets, find.targets, a.rows, aggregates.count, a.size};
  const Compressed blocks = regular_pattern(context, aggregates.count, count, order);
  // In a graph whose neighbourhoods grow fast, unlike those of a mesh, a smoothed P would fill the coarse
  // matrix. Without spreading, that has no more blocks than A has, and this is how many entries they have.
  const double widening = static_cast<double>(count) / static_cast<double>(modes.block);
  const auto limit = static_cast<Index>(static_cast<double>(a.size) * widening * widening);
  for (;; find.spreads = false) {
    for_each("gabbro::sparse::amg::targets", context, a.rows, find);
    const Compressed p = product_pattern(context, filtered, blocks);
    transfer.ap = product_pattern(context, a, p);
    if (find.spreads && transfer.ap.size > 4 * max(limit, a.size)) continue;
    const Compressed r = transposed_pattern(context, p);
    transfer.coarse = product_pattern(context, r, transfer.ap);
    if (find.spreads && transfer.coarse.size > max(limit, a.size) * 5 / 4) continue;
    transfer.p = {context, p, is_single}, transfer.r = {context, r, is_single};
    return transfer;
  }
}

template <class T>
void galerkin_product(const Context& context, const LevelMatrix<T>& a, const T* weights, double damping,
                      const Transfer<T>& transfer, T* values, Real<T>* magnitudes) {
  const Rows &p = transfer.p.pattern, &r = transfer.r.pattern;
  Workspace workspace(context);
  T *const p_values = transfer.p.buffer(workspace), *const r_values = transfer.r.buffer(workspace);
  T* const ap_values = workspace.matrix<T>(transfer.ap.size, 1).data;
  sum_terms(context,
            ProlongatorTerms<T>{a, weights, static_cast<Real<T>>(damping), transfer.targets.data(),
                                transfer.modes.matrix(), transfer.inverses.data()},
            static_cast<double>(transfer.modes.count), p, p_values);
  for_each_group("gabbro::sparse::amg::restrictor", context, r.rows, lanes_for(r.mean_length() / 2),
                 RestrictRow<T>{p, r, p_values, r_values, a.magnitudes, magnitudes});
  product_values<T>(context, a, a.values, p, p_values, transfer.ap, ap_values);
  product_values<T>(context, r, r_values, transfer.ap, ap_values, transfer.coarse, values);
  transfer.p.keep(context, p_values), transfer.r.keep(context, r_values);
}

template Transfer<Scalar> plan_transfer(const Context&, const Rows&, const Connections&, const Aggregates&,
                                        const Modes<Scalar>&, bool);
template void galerkin_product(const Context&, const LevelMatrix<Scalar>&, const Scalar*, double,
                               const Transfer<Scalar>&, Scalar*, Real<Scalar>*);

}  // namespace gabbro::detail::GABBRO_BACKEND
