// Finds the routines of the program's own LAPACK or ScaLAPACK.
#pragma once

namespace gabbro::drop_in {

/// A definition of `symbol` other than the drop-in's, or null if the process has loaded none.
void* find_in_program(const char* symbol);

}  // namespace gabbro::drop_in
