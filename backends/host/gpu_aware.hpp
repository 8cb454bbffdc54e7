// There are no device pointers to ask about.
#pragma once

namespace gabbro::mpi::backend {

inline bool mpi_takes_device_pointers() { return false; }

}  // namespace gabbro::mpi::backend
