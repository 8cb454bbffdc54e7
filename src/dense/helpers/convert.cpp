// Conversions between the precisions. This is compiled only for the double ones.
#include <dense/helpers/elements.hpp>
#include <gabbro/detail/entries/helpers.hpp>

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
void convert(const ContextFor<Space>& context, Uplo uplo, Matrix<const From> a, Matrix<To> b, int* info) {
  if (info != nullptr) set_to_zero(context, info);
  for_each_element("gabbro::convert", context, triangle(a, uplo), b, Band::of(uplo), nullptr,
                   Convert<From, To>{info});
}

template void convert(const Context&, Uplo, Matrix<const Scalar>, Matrix<Twin<Scalar>>, int*);
template void convert(const Context&, Uplo, Matrix<const Twin<Scalar>>, Matrix<Scalar>, int*);

}  // namespace gabbro::detail
