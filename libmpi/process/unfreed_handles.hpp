// What the program has not freed when the world model, or the last session, ends.
#pragma once

namespace tagline {

// Makes the handles to such communicators, windows and files invalid, so that a call on one is an
// error and never reaches an engine that is not running.
void invalidate_unfreed_handles();

}  // namespace tagline
