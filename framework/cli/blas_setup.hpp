#pragma once

namespace cleave {

// Gives this process and those that it starts the same OpenBLAS: on the calling thread alone, with a kernel
// that suits the processor. It must be the first thing that main does.
void set_up_blas();

}  // namespace cleave
