// The C interface's sparse matrices.
#include <interfaces/c/sparse/csr.hpp>

namespace gabbro::c {
inline namespace GABBRO_THIS_PRECISION {

/// The offsets and then the columns, as one sequence.
template <class Int>
struct GivenIndices {
  const Int *offsets, *columns;
  Index rows, cols, size;
  int base;
  Int* rebased;  ///< gets them all, counted from 0, unless it is null

  Index length() const { return rows + 1 + size; }

  KOKKOS_FUNCTION void operator()(Index k, Index& first_wrong) const {
    const Index given = k <= rows ? offsets[k] : columns[k - rows - 1];
    Index least = base, most = cols - 1 + base;
    if (k <= rows) {
      most = (k == 0 ? 0 : size) + base;
      least = k == rows ? size + base : k == 0 ? base : offsets[k - 1];
    }
    if (given < least || given > most) {
      first_wrong = detail::min(first_wrong, k);
    } else if (rebased != nullptr) {
      rebased[k] = static_cast<Int>(given - base);
    }
  }

  std::string complaint(Index k) const {
    using std::to_string;
    if (k > rows)
      return "the column of entry " + to_string(k - rows - 1 + base) + " must be from " + to_string(base) +
             " to " + to_string(cols - 1 + base) + ", as base is " + to_string(base);
    return "offset " + to_string(k + base) + " is out of place: with a base of " + to_string(base) +
           " they must ascend from " + to_string(base) + " to " + to_string(size + base);
  }
};

template <class Exec, class Int>
void create_csr(const Exec& exec, GivenIndices<Int> given, const C* values, gabbro_csr* a) {
  using Space = typename Exec::memory_space;
  place_for("the place for a", a) = nullptr;
  detail::check_shape("csr_create", given.rows, given.cols, 1);
  if (given.base != 0 && given.base != 1)
    throw Error("base is " + std::to_string(given.base) + " but must be 0 or 1");
  vector(exec, "offsets", given.offsets, given.rows + 1), vector(exec, "columns", given.columns, given.size);
  CsrArrays<T, Space> matrix{{{detail::Format::Csr, given.rows, given.cols, given.size, 1,
                               detail::Indices::at(given.offsets), detail::Indices::at(given.columns)},
                              vector(exec, "values", values, given.size).data()},
                             {}};
  if (given.base == 1) {
    const auto rebased = detail::uninitialized<Kokkos::View<Int*, Space>>(exec, "gabbro_csr", given.length());
    given.rebased = rebased.data(), matrix.rebased = rebased;
    matrix.arrays.offsets.data = given.rebased, matrix.arrays.columns.data = given.rebased + given.rows + 1;
  }

  Index first_wrong = given.length();
  if (detail::is_host_memory<Space>) {  // where the caller may be in a parallel region of its own
    for (Index k = 0; k < first_wrong; ++k) given(k, first_wrong);
  } else {
    Kokkos::parallel_reduce("gabbro_csr_create",
                            Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, given.length()),
                            given, Kokkos::Min<Index>(first_wrong));
  }
  if (first_wrong < given.length()) throw Error(given.complaint(first_wrong));
  *a = new gabbro_csr_state{matrix};
}

}  // namespace GABBRO_THIS_PRECISION

extern "C" {

gabbro_status GABBRO_C_NAME(csr_create)(gabbro_queue queue, Index m, Index n, Index nnz, const int* offsets,
                                        const int* columns, const C* values, int base, gabbro_csr* a) {
  const GivenIndices<int> given{offsets, columns, m, n, nnz, base, nullptr};
  return run(__func__, queue, [&](const auto& exec) { create_csr(exec, given, values, a); });
}

gabbro_status GABBRO_C_NAME(csr_create_64)(gabbro_queue queue, Index m, Index n, Index nnz,
                                           const Index* offsets, const Index* columns, const C* values,
                                           int base, gabbro_csr* a) {
  const GivenIndices<Index> given{offsets, columns, m, n, nnz, base, nullptr};
  return run(__func__, queue, [&](const auto& exec) { create_csr(exec, given, values, a); });
}

gabbro_status GABBRO_C_NAME(spmv)(gabbro_queue queue, const C* alpha, gabbro_csr a, Index nrhs, const C* u,
                                  Index ldu, const C* beta, C* v, Index ldv) {
  return run(__func__, queue, [&](const auto& exec) {
    const auto& given = csr(exec, "a", a);
    sparse::spmv(exec, number("alpha", alpha), given, matrix(exec, "u", u, given.arrays.cols, nrhs, ldu),
                 number("beta", beta), matrix(exec, "v", v, given.arrays.rows, nrhs, ldv));
  });
}

}  // extern "C"
}  // namespace gabbro::c
