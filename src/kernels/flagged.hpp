// Passing a value from one team to others in a single trip through memory.
#pragma once

#include <backend.hpp>
#include <cstring>

namespace gabbro::detail::GABBRO_BACKEND {

/// Each word holds four bytes of the value and an epoch, so a reader can tell that it has arrived without a
/// flag and the fence that a flag would need. It starts as zeros, and no epoch is 0.
template <class Value>
class FlaggedValue {
 public:
  GABBRO_KERNEL void publish(const Value& value, unsigned epoch) {
    unsigned parts[size];
    memcpy(parts, &value, 4 * size);
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e) backend::store_relaxed(words_ + e, std::uint64_t{epoch} << 32 | parts[e]);
  }

  /// Returns whether it has arrived. Until then, `value` means nothing.
  GABBRO_KERNEL bool peek(Value& value, unsigned epoch) const {
    std::uint64_t words[size];
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e) words[e] = backend::load_relaxed(words_ + e);
    unsigned parts[size];
    bool has_arrived = true;
    GABBRO_UNROLL
    for (int e = 0; e < size; ++e)
      parts[e] = static_cast<unsigned>(words[e]), has_arrived &= words[e] >> 32 == epoch;
    memcpy(static_cast<void*>(&value), parts, 4 * size);
    return has_arrived;
  }

  GABBRO_KERNEL Value await(unsigned epoch) const {
    Value value;
    while (!peek(value, epoch)) backend::pause();
    return value;
  }

 private:
  static constexpr int size = sizeof(Value) / 4;
  std::uint64_t words_[size];
};

}  // namespace gabbro::detail::GABBRO_BACKEND
