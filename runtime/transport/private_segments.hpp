// UCX lets the user's group read and write its System V segments, which hold the job's messages,
// and has no setting for that. Changing their mode afterwards would leave a gap, and miss those
// that a pool adds later. So UCX's own calls of shmget() are led through a function of Tagline's.
#pragma once

namespace tagline {

// `function` is any in the library that makes the segments. Throws if that cannot be changed.
void keep_segments_private(void* function);

}  // namespace tagline
