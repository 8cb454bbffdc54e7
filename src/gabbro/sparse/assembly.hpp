// Assembling a matrix from coordinates whose values change while their indices stay.
#pragma once

#include <gabbro/detail/sparse_describe.hpp>

namespace gabbro::sparse {

/// A CrsMatrix, and where each of the coordinates that it was made from goes. Copies share their memory.
template <class CrsMatrix, class Exec = typename CrsMatrix::execution_space>
class Assembly {
  using T = detail::SparseScalar<CrsMatrix>;

 public:
  /// Sorts the entries of A and sums its repeats, as to_csr does. With Negative::Skip, an entry whose row or
  /// column is negative is left out. Waits for exec, and keeps no reference to A.
  template <class Space>
  Assembly(const Exec& exec, const Coo<T, Space>& A, Negative negative = Negative::Refuse) {
    using Given = Coo<T, Space>;
    GABBRO_REQUIRE_BUILT("sparse::Assembly", Exec, T);
    GABBRO_REQUIRE_SPARSE("sparse::Assembly", "A", Exec, Given, T);
    GABBRO_REQUIRE_SPARSE("sparse::Assembly", "the result", Exec, CrsMatrix, T);
    static_assert(detail::SparseTraits<CrsMatrix>::format == detail::Format::Csr,
                  "gabbro::sparse::Assembly: the result must be a KokkosSparse::CrsMatrix");
    const char* const routine = "sparse::Assembly";
    matrix_ = detail::made<CrsMatrix>(routine, exec, [&](const detail::Wanted<T>& result) {
      reassemble_ = detail::assemble(detail::context_for(routine, exec), detail::describe_sparse(routine, A),
                                     negative, result);
    });
  }

  const CrsMatrix& matrix() const { return matrix_; }

  /// Overwrites the values of matrix(), given one for each entry of A, skipped or not. Queued on exec.
  template <class ValueView>
  void update(const Exec& exec, const ValueView& values) const {
    GABBRO_REQUIRE_INPUT("sparse::Assembly::update", "values", Exec, ValueView, T, 1, 1, "1");
    reassemble_(detail::context_for("sparse::Assembly::update", exec), detail::describe(values).as_input(),
                matrix_.values.data());
  }

 private:
  CrsMatrix matrix_;
  detail::Reassemble<Exec, T> reassemble_;
};

template <class Exec, class T, class Space, class... Rest>
Assembly(const Exec&, const Coo<T, Space>&, Rest...) -> Assembly<Csr<T, Exec>, Exec>;

}  // namespace gabbro::sparse
