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

  GABBRO_KERNEL void operator()(Index i) const {
    const Span row = a[i];
    const int node = static_cast<int>(i) / block, own = is_coupled[i] ? aggregates[node] : -1;
    for (Index k = row.first; k < row.end; ++k) {
      const int j = a.columns[k], other = block == 1 ? j : j / block;
      const bool is_strong = strengths[block == 1 ? k : nodes.find(node, other)] != 0;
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

  struct Entry {
    int unknown, first;  ///< the latter is the first column of its aggregate, or negative
    T value, leading;    ///< the latter is the first of its row of the tentative prolongator
  };
  GABBRO_KERNEL Entry load(Index i, Index k) const {
    const int j = a.columns[k], first = targets[k] * static_cast<int>(modes.cols);
    return {j, first, T(j == i ? 1 : 0) - damping * (weights[i] * a.values[k]),
            first >= 0 ? tentative(j, first, 0) : T(0)};
  }

  GABBRO_KERNEL T tentative(Index j, Index first, int c) const {
    T sum(0);
    for (int e = 0; e <= c; ++e) multiply_add(sum, modes(j, e), inverses[(first + e) * modes.cols + c]);
    return sum;
  }

  template <class Add>
  GABBRO_KERNEL void operator()(const Lane& lane, const Entry& entry, const Add& add) const {
    for (int c = lane.rank; entry.first >= 0 && c < modes.cols; c += lane.count)
      add(entry.first + c, entry.value * (c == 0 ? entry.leading : tentative(entry.unknown, entry.first, c)));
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

}  // namespace

template <class T>
Transfer<T> plan_transfer(const Context& context, const Rows& a, const Connections& connections,
                          const Aggregates& aggregates, bool is_single, Modes<T>& modes) {
  const Index count = modes.count, nodes = connections.nodes.rows, order = aggregates.count * count;
  check_fits("sparse::amg", "rows on a coarse level", order, sizeof(int));
  Transfer<T> transfer{modes, new_array<int>(context, a.size), new_array<T>(context, order * count), {}, {},
                       {}};
  modes = {count, count, new_array<T>(context, order * count)};

  Workspace workspace(context);
  Index* const singles = workspace.matrix<Index>(nodes + 1, 1).data;
  for_each(
      "gabbro::sparse::amg::members", context, nodes + 1, GABBRO_LAMBDA(Index i) { singles[i] = i; });
  const Compressed members =
      transposed_pattern(context, {singles, aggregates.of_node, nodes, aggregates.count, nodes});
  for_each(
      "gabbro::sparse::amg::modes", context, aggregates.count,
      FactorModes<T>{members.view(), transfer.modes.block, connections.is_coupled, transfer.modes.matrix(),
                     workspace.matrix<InPrecision<double, T>>(order * count, 1).data, modes.entries.data(),
                     transfer.inverses.data()});
  for_each(
      "gabbro::sparse::amg::targets", context, a.rows,
      FindTargets{a, connections.nodes.view(), static_cast<int>(transfer.modes.block), connections.strengths,
                  connections.is_coupled, aggregates.of_node, transfer.targets.data()});

  const Rows filtered{a.offsets, transfer.targets.data(), a.rows, aggregates.count, a.size};
  const Compressed p =
      product_pattern(context, filtered, regular_pattern(context, aggregates.count, count, order));
  transfer.p = {context, p, is_single}, transfer.r = {context, transposed_pattern(context, p), is_single};
  transfer.ap = product_pattern(context, a, p);
  return transfer;
}

template <class T>
void galerkin_product(const Context& context, const LevelMatrix<T>& a, const T* weights, double damping,
                      const Transfer<T>& transfer, const Rows& coarse, T* values, Real<T>* magnitudes) {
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
  product_values<T>(context, r, r_values, transfer.ap, ap_values, coarse, values);
  transfer.p.keep(context, p_values), transfer.r.keep(context, r_values);
}

template Transfer<Scalar> plan_transfer(const Context&, const Rows&, const Connections&, const Aggregates&,
                                        bool, Modes<Scalar>&);
template void galerkin_product(const Context&, const LevelMatrix<Scalar>&, const Scalar*, double,
                               const Transfer<Scalar>&, const Rows&, Scalar*, Real<Scalar>*);

}  // namespace gabbro::detail::GABBRO_BACKEND
