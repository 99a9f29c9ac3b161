// Keeps what UCX takes from the system out of the way of the program, and of other users.
#pragma once

namespace tagline {

// From now on its segments are private, its thread takes no signal, and its descriptors are neither
// inherited nor taken for standard streams.
void tame_ucx_resources();

// What a call of UCX's is to give instead of a descriptor that it has just opened.
int tame_descriptor(int descriptor) noexcept;

}  // namespace tagline
