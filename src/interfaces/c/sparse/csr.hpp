// A C caller's CSR arrays, as a format that the C++ routines take.
#pragma once

#include <gabbro/sparse.hpp>
#include <interfaces/c/arguments.hpp>
#include <interfaces/c/sparse/handles.hpp>

namespace gabbro::c {

template <class Scalar, class Space>
struct CsrArrays {
  using value_type = Scalar;
  using memory_space = Space;

  detail::Sparse<const Scalar> arrays;
  std::any rebased;  ///< the View that holds the indices, if the caller's count from 1
};

inline namespace GABBRO_THIS_PRECISION {

template <class Exec>
const auto& csr(const Exec& /*exec*/, const char* name, gabbro_csr a) {
  return held_by<CsrArrays<T, typename Exec::memory_space>>(name, a);
}

template <class Exec>
auto& preconditioner(const Exec& /*exec*/, gabbro_preconditioner p) {
  return held_by<sparse::Preconditioner<T, Exec>>("p", p);
}

}  // namespace GABBRO_THIS_PRECISION
}  // namespace gabbro::c

namespace gabbro::detail {

template <class T, class Space>
struct SparseTraits<c::CsrArrays<T, Space>> : TraitsOfFormat<c::CsrArrays<T, Space>, Format::Csr, Index> {
  static Sparse<const T> describe(const char* /*routine*/, const c::CsrArrays<T, Space>& a) {
    return a.arrays;
  }
};

}  // namespace gabbro::detail
