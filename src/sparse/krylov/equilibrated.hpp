// The system that a method iterates on: diag(left) A diag(right), or without a scaling A itself.
#pragma once

#include <sparse/formats/structure.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
class Equilibrated {
 public:
  /// The scaled values of A and the factors stay in `workspace`.
  Equilibrated(const char* routine, const Context& context, const System<Exec, T>& given,
               std::optional<sparse::Scale> how, Workspace& workspace);

  System<Exec, T> system;

  bool is_scaled() const { return left_.data != nullptr; }
  /// Makes a residual of the given system one of this.
  void apply(const Matrix<T>& r) const { multiply_by(left_, r); }
  /// Makes a solution of this system one of the given.
  void undo(const Matrix<T>& d) const { multiply_by(right_, d); }

 private:
  void multiply_by(const Matrix<Real<T>>& factors, const Matrix<T>& x) const {
    if (is_scaled()) SparseScaling<Exec, T>::scale_rows("sparse::solve", context_, factors.as_input(), x);
  }

  const Context& context_;
  Matrix<Real<T>> left_{}, right_{};
  Held<T> adjoint_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
