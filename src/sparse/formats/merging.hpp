// From a matrix as a user stores it to compressed rows in order of column, again for each set of values.
#pragma once

#include <sparse/formats/compressed.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

class Merging {
 public:
  /// Checks A, which `routine` calls `name`. Waits.
  Merging(const char* routine, const char* name, const Context& context, const Pattern& a,
          Op op = Op::NoTrans, sparse::Negative negative = sparse::Negative::Refuse);

  Compressed pattern;  ///< of op(A)

  /// Throws unless A is stored as the first one was. Waits.
  void check_same(const char* routine, const Context& context, const Pattern& a) const;

  /// Queues the values on `pattern`, from those that are stored `stride` apart.
  template <class T>
  void merge(const Context& context, const T* values, Index stride, T* merged) const {
    const Index *const starts = starts_.data(), *const places = places_.data();
    const bool conjugates = op_ == Op::ConjTrans;
    for_each(
        "gabbro::sparse::merge", context, pattern.size, GABBRO_LAMBDA(Index k) {
          if (starts == nullptr) return void(merged[k] = values[k * stride]);
          T sum = values[places[starts[k]] * stride];
          for (Index e = starts[k] + 1; e < starts[k + 1]; ++e) sum += values[places[e] * stride];
          merged[k] = conjugate_if(conjugates, sum);
        });
  }

  /// Those values: A's own if they are in that order already, or else a copy in the workspace.
  template <class T>
  const T* values_of(Workspace& workspace, const Sparse<const T>& a) const {
    if (starts_.size() == 0) return a.values;
    T* const merged = workspace.matrix<T>(pattern.size, 1).data;
    merge(workspace.context, a.values, 1, merged);
    return merged;
  }

 private:
  Pattern shape_;  ///< of A, without its arrays
  Op op_;
  std::uint64_t fingerprint_ = 0;
  /// Entry k is the sum of those at places[starts[k]] and on. Both are empty if it is entry k of A.
  Array<Index> starts_, places_;
};

template <class T>
struct CopiedRows {
  Rows pattern;
  const T* values;

  template <class Row>
  GABBRO_KERNEL void operator()(Index i, Row& row) const {
    const Span span = pattern[i];
    for (Index k = span.first; k < span.end; ++k) row.put(pattern.columns[k], values[k]);
  }
};

/// Makes the matrix with this pattern and these values. Waits.
template <class T>
void deliver(const Context& context, const Rows& pattern, const T* values, const Wanted<T>& result) {
  generate(context, pattern.rows, pattern.cols, result, CopiedRows<T>{pattern, values});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
