// Conversions between the precisions. This is compiled only for the double ones.
#include <gabbro/detail/entries.hpp>
#include <helpers/elements.hpp>

namespace gabbro::detail {
namespace {

template <class From, class To>
struct Convert {
  static constexpr Real<From> largest = std::numeric_limits<float>::max();
  int* info;

  GABBRO_KERNEL static bool reads_output() { return false; }
  GABBRO_KERNEL To operator()(const From& x, const To& /*y*/) const {
    if constexpr (is_complex<From>) {
      return To(part(x.real()), part(x.imag()));
    } else {
      return part(x);
    }
  }
  GABBRO_KERNEL Real<To> part(Real<From> x) const {
    if (sizeof(To) < sizeof(From) && std::fabs(x) > largest) *info = 1;
    return static_cast<Real<To>>(x);
  }
};

}  // namespace

template <class Space, class From, class To>
void convert(const Space& exec, Uplo uplo, Matrix<const From> a, Matrix<To> b, int* info) {
  const Workspace workspace(exec);
  if (info != nullptr) set_to_zero(exec, info);
  for_each_element("gabbro::convert", exec, triangle(a, uplo), b, Band::of(uplo), nullptr,
                   Convert<From, To>{info});
}

template void convert(const Exec&, Uplo, Matrix<const Scalar>, Matrix<Twin<Scalar>>, int*);
template void convert(const Exec&, Uplo, Matrix<const Twin<Scalar>>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
