// Memory of the program's own that it has given to a window.
#pragma once

#include <optional>

#include "runtime/check/finding.hpp"
#include "runtime/check/heap.hpp"

namespace tagline::check {

class WindowMemory {
 public:
  // Accuses the call if the program has no such memory.
  WindowMemory(Span span, Site& site);

  Span span() const { return span_; }
  const Site& site() const { return *site_; }
  // Accuses the program if it has let go of it, as of the call that the thread is in.
  void check_alive() const;

 private:
  Span span_;
  const Site* site_;
  std::optional<HeapBlock> block_;
  bool was_in_live_frame_;
  bool is_on_gpu_ = false;
};

}  // namespace tagline::check
