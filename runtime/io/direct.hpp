// Moving one rank's data between memory and the file, with no help from other ranks.
#pragma once

#include "runtime/io/posix_file.hpp"
#include "runtime/io/view.hpp"

namespace tagline::io {

// Reading this many unwanted bytes costs about as much as one more system call.
inline constexpr std::int64_t cheap_gap = 4096;

// Gives the bytes that were moved, which are fewer than selected only if a read met the file's end.
std::int64_t move_directly(const PosixFile& file, Direction direction, const Selection& selection,
                           const Buffer& data);

}  // namespace tagline::io
