// Copies between the host and a device, in any layouts.
#include <gabbro/detail/entries/helpers.hpp>
#include <kernels/run.hpp>
#include <runtime/workspace.hpp>
#include <vector>

namespace gabbro::detail {
namespace {

/// Whether the device's copy engine can take it, as lines of bytes that are a fixed distance apart.
template <class T>
bool has_lines(const Matrix<T>& a) {
  return (a.row_stride == 1 || a.rows == 1) &&
         (a.cols == 1 || (a.col_stride >= a.rows && a.col_stride * static_cast<Index>(sizeof(T)) <= INT_MAX));
}

template <class T>
void copy_on_host(const Matrix<const T>& from, const Matrix<T>& to) {
  for (Index j = 0; j < to.cols; ++j) {
    for (Index i = 0; i < to.rows; ++i) to(i, j) = from(i, j);
  }
}

/// What has no lines is packed on its own side first, or unpacked there afterwards.
template <class T>
void transfer_block(const Context& context, const Matrix<const T>& a, const Matrix<T>& b, bool is_upload) {
  Workspace workspace(context);
  std::vector<T> on_host;
  const auto packed = [&](bool is_on_device) -> Matrix<T> {
    if (is_on_device) return workspace.matrix<T>(b.rows, b.cols);
    on_host.resize(b.rows * b.cols);
    return {on_host.data(), b.rows, b.cols, 1, b.rows};
  };
  auto from = a;
  if (!has_lines(a)) {
    const Matrix<T> copy = packed(!is_upload);
    is_upload ? copy_on_host(a, copy) : assign(context, whole(a), copy);
    from = copy.as_input();
  }
  const Matrix<T> to = has_lines(b) ? b : packed(is_upload);
  const auto pitch = [](const auto& x) { return (x.cols == 1 ? x.rows : x.col_stride) * sizeof(T); };
  if (const char* failure = runtime::copy_lines(to.data, pitch(to), from.data, pitch(from),
                                                b.rows * sizeof(T), b.cols, runtime::stream_of(context.exec)))
    throw DeviceFailure(std::string("gabbro::copy: the transfer failed: ") + failure);
  if (!has_lines(b) && is_upload) assign(context, whole(to), b);
  context.exec.fence();
  if (!has_lines(b) && !is_upload) copy_on_host(to.as_input(), b);
}

}  // namespace

template <class Space, class T>
void transfer(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, bool is_upload) {
  const runtime::OnDevice scope(backend::stream_id(context.exec).device);
  // The device is the better at turning a matrix, so the host's order decides.
  if (!(is_upload ? goes_down(a) : goes_down(b))) a = a.transposed(), b = b.transposed();
  const Index height = max_copy_bytes / sizeof(T);
  const Index width = max<Index>(height / max<Index>(b.rows, 1), 1);
  const bool is_packed =
      !(is_upload ? has_lines(b.block(0, 0, height, width)) : has_lines(a.block(0, 0, height, width)));
  if (is_packed) context.reserve(matrix_bytes<T>(min(height, b.rows), min(width, b.cols)));
  for (Index j = 0; j < b.cols; j += width) {
    for (Index i = 0; i < b.rows; i += height)
      transfer_block(context, a.block(i, j, height, width), b.block(i, j, height, width), is_upload);
  }
}

template void transfer(const Context&, Matrix<const Scalar>, Matrix<Scalar>, bool);

}  // namespace gabbro::detail
