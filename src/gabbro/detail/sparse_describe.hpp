// From the sparse formats to their descriptor, and back.
#pragma once

#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries/sparse.hpp>
#include <gabbro/detail/memory.hpp>
#include <gabbro/sparse/formats.hpp>

namespace gabbro::detail {

template <class View>
Index length_of(const View& view) {
  return static_cast<Index>(view.extent(0));
}

template <class View, class Exec, class... Extents>
View new_view(const Exec& exec, Extents... extents) {
  return uninitialized<View>(exec, "gabbro::sparse", extents...);
}

/// Answers for any type, so that passing something else still ends in a sentence.
template <class A>
struct SparseTraits {
  using Scalar = double;
  static constexpr bool is_sparse = false, has_rows = false;
  template <class Exec>
  static constexpr bool reachable = true;
};

template <class A, Format Kind, class Ordinal = int>
struct TraitsOfFormat {
  using Scalar = std::remove_const_t<typename A::value_type>;
  static constexpr Format format = Kind;
  static constexpr Index max_extent = std::numeric_limits<std::make_signed_t<Ordinal>>::max();
  static constexpr bool is_sparse = true, has_rows = Kind != Format::Coo;
  template <class Exec>
  static constexpr bool reachable = Kokkos::SpaceAccessibility<Exec, typename A::memory_space>::accessible;
};

template <class T, class Ordinal, class Device, class Memory, class Offset>
struct SparseTraits<KokkosSparse::CrsMatrix<T, Ordinal, Device, Memory, Offset>>
    : TraitsOfFormat<KokkosSparse::CrsMatrix<T, Ordinal, Device, Memory, Offset>, Format::Csr, Ordinal> {
  using A = KokkosSparse::CrsMatrix<T, Ordinal, Device, Memory, Offset>;

  static Sparse<T> describe(const char* routine, const A& a) {
    const Index size = length_of(a.graph.entries);
    check_array(routine, "values", length_of(a.values), size);
    return {{Format::Csr, static_cast<Index>(a.numRows()), static_cast<Index>(a.numCols()), size, 1,
             Indices::at(a.graph.row_map.data()), Indices::at(a.graph.entries.data())},
            a.values.data()};
  }
  template <class Exec>
  static A make(const char* routine, const Exec& exec, Index rows, Index cols, Index size, Index /*height*/) {
    check_fits(routine, "rows or columns", max(rows, cols), sizeof(Ordinal));
    check_fits(routine, "entries", size, sizeof(Offset));
    return A("gabbro::sparse", static_cast<Ordinal>(rows), static_cast<Ordinal>(cols),
             static_cast<Offset>(size), new_view<typename A::values_type>(exec, size),
             new_view<typename A::row_map_type::non_const_type>(exec, rows + 1),
             new_view<typename A::index_type>(exec, size));
  }
};

template <class T, class Space>
struct SparseTraits<sparse::Coo<T, Space>> : TraitsOfFormat<sparse::Coo<T, Space>, Format::Coo> {
  using A = sparse::Coo<T, Space>;

  static Sparse<T> describe(const char* routine, const A& a) {
    const Index size = length_of(a.values);
    check_shape(routine, a.rows, a.cols, 1);
    check_array(routine, "row", length_of(a.row), size);
    check_array(routine, "column", length_of(a.column), size);
    return {{Format::Coo, a.rows, a.cols, size, 1, Indices::at(a.row.data()), Indices::at(a.column.data())},
            a.values.data()};
  }
  template <class Exec>
  static A make(const char* routine, const Exec& exec, Index rows, Index cols, Index size, Index /*height*/) {
    check_fits(routine, "rows or columns", max(rows, cols), sizeof(int));
    return {rows, cols, new_view<decltype(A::row)>(exec, size), new_view<decltype(A::column)>(exec, size),
            new_view<decltype(A::values)>(exec, size)};
  }
};

template <class T, class Space>
struct SparseTraits<sparse::Ell<T, Space>> : TraitsOfFormat<sparse::Ell<T, Space>, Format::Ell> {
  using A = sparse::Ell<T, Space>;

  static Sparse<T> describe(const char* routine, const A& a) {
    const auto size = static_cast<Index>(a.values.size());
    check_shape(routine, a.rows, a.cols, 1);
    check_array(routine, "a column of values", length_of(a.values), a.rows);
    // This also refuses Views with a gap between their columns.
    check_array(routine, "values", static_cast<Index>(a.values.span()), size);
    check_array(routine, "a column of columns", length_of(a.columns), a.rows);
    check_array(routine, "columns", static_cast<Index>(a.columns.span()), size);
    return {{Format::Ell, a.rows, a.cols, size, max<Index>(a.rows, 1), {}, Indices::at(a.columns.data())},
            a.values.data()};
  }
  template <class Exec>
  static A make(const char* routine, const Exec& exec, Index rows, Index cols, Index size, Index /*height*/) {
    check_fits(routine, "columns", cols, sizeof(int));
    const Index width = size / max<Index>(rows, 1);
    return {rows, cols, new_view<decltype(A::columns)>(exec, rows, width),
            new_view<decltype(A::values)>(exec, rows, width)};
  }
};

template <class T, class Space>
struct SparseTraits<sparse::SlicedEll<T, Space>>
    : TraitsOfFormat<sparse::SlicedEll<T, Space>, Format::SlicedEll> {
  using A = sparse::SlicedEll<T, Space>;

  static Sparse<T> describe(const char* routine, const A& a) {
    check_shape(routine, a.rows, a.cols, a.height);
    const Sparse<T> sliced{{Format::SlicedEll, a.rows, a.cols, length_of(a.values), a.height,
                            Indices::at(a.offsets.data()), Indices::at(a.columns.data())},
                           a.values.data()};
    if (a.rows > 0) check_array(routine, "offsets", length_of(a.offsets), sliced.offset_count());
    check_array(routine, "columns", length_of(a.columns), sliced.size);
    return sliced;
  }
  template <class Exec>
  static A make(const char* routine, const Exec& exec, Index rows, Index cols, Index size, Index height) {
    check_fits(routine, "columns", cols, sizeof(int));
    return {rows,
            cols,
            height,
            new_view<decltype(A::offsets)>(exec, (rows + height - 1) / height + 1),
            new_view<decltype(A::columns)>(exec, size),
            new_view<decltype(A::values)>(exec, size)};
  }
};

template <class A>
using SparseScalar = typename SparseTraits<A>::Scalar;

template <class A>
Sparse<const SparseScalar<A>> describe_sparse(const char* routine, const A& a) {
  return SparseTraits<A>::describe(routine, a).as_input();
}

/// The matrix that make(Wanted) has filled in.
template <class Result, class Exec, class Make>
Result made(const char* routine, const Exec& exec, const Make& make, Index height = 32) {
  using Traits = SparseTraits<Result>;
  Result result;
  make(Wanted<typename Traits::Scalar>{Traits::format, height,
                                       [&](Index rows, Index cols, Index size) {
                                         result = Traits::make(routine, exec, rows, cols, size, height);
                                         return Traits::describe(routine, result);
                                       },
                                       Traits::max_extent});
  return result;
}

/// The type that a user has named, or else the default.
template <class Named, class Default>
using NamedOr = std::conditional_t<std::is_void_v<Named>, Default, Named>;

}  // namespace gabbro::detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_REQUIRE_SPARSE(routine, name, Exec, A, T)                                                   \
  static_assert(::gabbro::detail::SparseTraits<A>::is_sparse,                                              \
                "gabbro::" routine ": " name " must be a KokkosSparse::CrsMatrix, Coo, Ell or SlicedEll"); \
  static_assert(std::is_same_v<::gabbro::detail::Native<::gabbro::detail::SparseScalar<A>>,                \
                               ::gabbro::detail::SparseScalar<A>>,                                         \
                "gabbro::" routine ": " name                                                               \
                " is sparse, so its values must be Kokkos::complex and not std::complex");                 \
  static_assert(std::is_same_v<::gabbro::detail::SparseScalar<A>, T>,                                      \
                "gabbro::" routine ": " name " has the wrong value type: matrices share one scalar type"); \
  static_assert(::gabbro::detail::SparseTraits<A>::template reachable<Exec>,                               \
                "gabbro::" routine ": " name " is in a memory space that exec cannot reach")

#define GABBRO_REQUIRE_ROWS(routine, name, Exec, A, T)                                              \
  GABBRO_REQUIRE_SPARSE(routine, name, Exec, A, T);                                                 \
  static_assert(                                                                                    \
      ::gabbro::detail::SparseTraits<A>::has_rows || !::gabbro::detail::SparseTraits<A>::is_sparse, \
      "gabbro::" routine ": " name " is a Coo, which must go through to_csr first")
// NOLINTEND(bugprone-macro-parentheses)
