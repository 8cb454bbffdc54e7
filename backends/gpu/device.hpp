// Working on an instance's device, which need not be the calling thread's current one.
#pragma once

#include <runtime.hpp>

namespace gabbro::runtime {

class OnDevice {
 public:
  explicit OnDevice(int device) {
    if (device != previous_) set_device(device);
  }
  ~OnDevice() {
    if (current_device() != previous_) set_device(previous_);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int previous_ = current_device();
};

}  // namespace gabbro::runtime
