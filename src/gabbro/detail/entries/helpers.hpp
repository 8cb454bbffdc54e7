// The precompiled norms, copies and conversions.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>
#include <iosfwd>

namespace gabbro::detail {

template <class Space, class T>
void lange(const ContextFor<Space>& context, Norm norm, Source<T> a, Real<T>* result);

/// Of the matrix that a triangle is half of.
template <class Space, class T>
void lansy(const ContextFor<Space>& context, Symmetry symmetry, Norm norm, Uplo uplo, Matrix<const T> a,
           Real<T>* result);

/// B := alpha A + beta B, in a band of B.
template <class Space, class T>
void add(const ContextFor<Space>& context, T alpha, Source<T> a, T beta, Matrix<T> b, Band band = {},
         const int* skip = nullptr);

template <class Space, class T>
void assign(const ContextFor<Space>& context, Source<T> a, Matrix<T> b, Band band = {},
            const int* skip = nullptr) {
  add(context, T(1), a, T(0), b, band, skip);
}

/// B := A in the other precision. Sets info, if it is given, to whether an element is too large for that.
template <class Space, class From, class To>
void convert(const ContextFor<Space>& context, Uplo uplo, Matrix<const From> a, Matrix<To> b, int* info);

/// B := A, where A may be the transpose of B itself.
template <class Space, class T>
void transpose(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b);

/// Copies a triangle of A into the other.
template <class Space, class T>
void symmetrize(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a);

/// B := A, where exec reaches only one of them and the other is on the host. Waits.
template <class Space, class T>
void transfer(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, bool is_upload);

/// A is on the host.
template <class T>
void print(std::ostream& out, Matrix<const T> a, bool is_vector, Notation notation);

}  // namespace gabbro::detail
