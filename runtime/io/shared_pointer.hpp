// The shared file pointer (section 14.4.4). It lives in the memory of rank 0, its owner. If all
// ranks are on one host they move it with CPU atomics, and otherwise they send the owner active
// messages.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/comm/comm.hpp"

namespace tagline::io {

class SharedPointer {
 public:
  // Collective. The owner's `place` counts.
  SharedPointer(Comm& comm, std::int64_t place);
  SharedPointer(const SharedPointer&) = delete;
  SharedPointer& operator=(const SharedPointer&) = delete;
  ~SharedPointer();

  bool is_owner() const { return comm_.rank() == 0; }
  // Only for the owner. Both give the place that it had.
  std::int64_t add(std::int64_t bytes);
  std::int64_t replace(std::int64_t place);

  // For any rank. `before` is set to the place that it had.
  Task advance(std::int64_t bytes, std::int64_t& before);
  // What advance() waits for.
  void describe(Needs& needs) const;

 private:
  Comm& comm_;
  std::uint64_t number_ = 0;   // By which active messages name it to the owner.
  Ref<PointerServer> server_;  // Null if no messages are needed.
  std::optional<HelperThread::Work> answering_;
  Ref<SharedSegment> region_;
  std::int64_t kept_ = 0;
  std::int64_t* place_ = nullptr;  // Null where it is out of reach.
};

}  // namespace tagline::io
