#include "operand.hpp"

#include <climits>

#include <tools/memory.hpp>
#include "wide.hpp"

namespace gabbro::tester {
namespace {

/// Where the elements of a batch lie in a layout, and how many places it takes up.
template <class T>
std::pair<Batch<T>, Index> arrange(Index count, Index rows, Index cols, Layout layout, Index align) {
  const auto aligned = [&](Index n) { return (std::max<Index>(n, 1) + align - 1) / align * align; };
  const auto places = [](Index a, Index b, Index c) {
    if (static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c) > 0x1p52) {
      throw std::runtime_error("the matrices are too large to allocate");
    }
    return a * b * c;
  };
  if (layout == Layout::Interleaved) {
    const Index size = places(aligned(count), rows, cols);
    return {{{nullptr, rows, cols, aligned(count), aligned(count) * rows}, count, 1}, size};
  }
  if (layout == Layout::RowMajor) {
    const Index size = places(count, rows, aligned(cols));
    return {{{nullptr, rows, cols, aligned(cols), 1}, count, rows * aligned(cols)}, size};
  }
  const Index step = layout == Layout::Strided ? 2 : 1;
  const Index ld = aligned(rows * step);
  const Index size = places(count, ld, cols);
  return {{{nullptr, rows, cols, step, ld}, count, ld * cols}, size};
}

template <class T>
struct CopyEntry {
  Batch<T> from, to;
  KOKKOS_FUNCTION void operator()(Index b, Index i, Index j) const {
    to.uniform(b)(i, j) = from.uniform(b)(i, j);
  }
};

auto uninitialized(const char* label) {
  return Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label));
}

}  // namespace

template <class T>
Operand<T>::Operand(Index count, Index rows, Index cols, Layout layout, Index align) {
  const auto [plain, plain_size] = arrange<T>(count, rows, cols, Layout::ColumnMajor, align);
  const auto [chosen, chosen_size] = arrange<T>(count, rows, cols, layout, align);
  memory::require<Exec>(static_cast<double>(plain_size + std::max(plain_size, chosen_size)) * sizeof(T));
  entries_ = Buffer("original", plain_size);
  work_ = Buffer("result", std::max(plain_size, chosen_size));  // and so counted by the next check
  original_ = plain, original_.first.data = entries_.data();
  result_ = chosen, result_.first.data = work_.data();
}

template <class T>
ColumnMajor<T> Operand<T>::column_major(T* data) const {
  const auto& a = original_.first;
  if (std::max(a.col_stride, a.cols) > INT_MAX)
    throw std::runtime_error("the peers take no extent above 2^31 - 1");
  return {data, static_cast<int>(a.rows), static_cast<int>(a.cols), static_cast<int>(a.col_stride),
          original_.count};
}

template <class T>
T** Operand<T>::pointers() {
  if (pointers_.data() == nullptr) {
    pointers_ = decltype(pointers_)(uninitialized("pointers"), original_.count);
    const auto addresses = Kokkos::create_mirror_view(pointers_);
    for (Index b = 0; b < original_.count; ++b)
      addresses(b) = reinterpret_cast<std::uintptr_t>(work_.data() + b * original_.stride);
    Kokkos::deep_copy(pointers_, addresses);
  }
  return reinterpret_cast<T**>(pointers_.data());
}

template <class T>
void Operand<T>::restore(Copy copy) {
  if (copy == Copy::Host) {
    if (host_.size() != entries_.size()) {
      memory::require<Kokkos::DefaultHostExecutionSpace>(static_cast<double>(entries_.size()) * sizeof(T));
      host_ = decltype(host_)(uninitialized("host"), entries_.size());
    }
    Kokkos::deep_copy(host_, entries_);
  } else if (copy == Copy::Device || has_peers_layout()) {
    Kokkos::deep_copy(Exec(), Buffer(work_.data(), entries_.size()), entries_);
  } else {
    for_each_entry(original_, CopyEntry<T>{original_, result_});
  }
}

template <class T>
void Operand<T>::adopt_peers_result(Copy copy) {
  if (copy == Copy::Host) Kokkos::deep_copy(Buffer(work_.data(), entries_.size()), host_);
  if (has_peers_layout()) return;
  const Buffer kept(uninitialized("kept"), entries_.size());
  Kokkos::deep_copy(kept, Buffer(work_.data(), entries_.size()));
  auto from = original_;
  from.first.data = kept.data();
  for_each_entry(from, CopyEntry<T>{from, result_});
  Kokkos::fence();
}

template <class T>
bool Operand<T>::has_peers_layout() const {
  return result_.first.row_stride == 1 && result_.first.col_stride == original_.first.col_stride &&
         result_.stride == original_.stride;
}

#define INSTANTIATE(T) template class Operand<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
