#include <algorithm>
#include <array>
#include <common/bytes.hpp>
#include <cstring>
#include <thread>

namespace gabbro::detail {
namespace {

/// One core moves a fifth of what the link to a GPU carries.
constexpr int max_copiers = 8;
constexpr Index min_bytes_each = Index{1} << 20;

/// So many rows at a time keep a transposition within the cache.
constexpr Index strided_rows = 256;

void copy_columns(const HostCopy& copy, Index first, Index last) {
  const auto& [from, to, lowest, highest] = copy;
  const bool is_dense = from.row_stride == from.element && to.row_stride == to.element;
  const Index height = is_dense ? to.rows : strided_rows, run = is_dense ? to.rows : 1;
  for (Index top = 0; top < to.rows; top += height) {
    for (Index j = first; j < last; ++j) {
      const Index end = std::min({top + height, to.rows, j + highest + 1});
      for (Index i = std::max(top, j + lowest); i < end; i += run)
        std::memcpy(to.address(i, j), from.address(i, j), std::min(run, end - i) * to.element);
    }
  }
}

}  // namespace

Access::Access(const Bytes& a, bool is_written) : is_written_(is_written) {
  if (a.empty()) return;
  Matrix<char> x = a;
  if (x.row_stride < 0) x = x.rows_reversed();
  if (x.col_stride < 0) x = x.cols_reversed();
  if (!x.by_columns()) x = x.transposed();
  begin_ = reinterpret_cast<std::uintptr_t>(x.data);
  width_ = (x.rows - 1) * x.row_stride + a.element;
  pitch_ = x.col_stride;
  end_ = begin_ + (x.cols - 1) * pitch_ + width_;
}

bool Access::conflicts_with(const Access& other) const {
  if (!(is_written_ || other.is_written_) || end_ <= other.begin_ || other.end_ <= begin_) return false;
  if (other.begin_ < begin_) return other.conflicts_with(*this);
  if (pitch_ != other.pitch_ || pitch_ == 0) return true;
  const std::uintptr_t shift = (other.begin_ - begin_) % pitch_;
  return shift < width_ || shift + other.width_ > pitch_;
}

// It runs where a driver calls back, so it can use neither Kokkos nor exceptions.
void HostCopy::operator()() const noexcept {
  static const Index cores = std::clamp<Index>(std::thread::hardware_concurrency(), 1, max_copiers);
  const Index shares = std::clamp<Index>(std::min(to.size() / min_bytes_each, to.cols), 1, cores);
  const auto copy_share = [&](Index s) {
    copy_columns(*this, to.cols * s / shares, to.cols * (s + 1) / shares);
  };
  std::array<std::thread, max_copiers> helpers;
  for (Index s = 1; s < shares; ++s) {
    try {
      helpers[s] = std::thread(copy_share, s);
    } catch (const std::exception&) {
      copy_share(s);
    }
  }
  copy_share(0);
  for (auto& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
}

}  // namespace gabbro::detail
