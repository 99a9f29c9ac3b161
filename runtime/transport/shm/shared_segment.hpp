// Memory that the processes of one host can all load from and store to. It is a System V segment,
// or else a file, whichever transports UCX uses.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/base/object.hpp"

namespace tagline {

class Worker;

class SharedSegment final : public Object {
 public:
  // It starts on a page boundary, and zeroed. Null if there is no memory that a peer could map.
  static Ref<SharedSegment> create(const Worker& worker, std::size_t bytes);
  // A peer's, which stays valid after the peer has freed it. Null if it cannot be mapped, as from
  // another container.
  static Ref<SharedSegment> attach(std::string_view key);
  ~SharedSegment() override;

  std::byte* data() const { return data_; }
  // What a peer needs to attach one that this process created.
  std::string key() const;

 private:
  void make_file(const std::string& folder);

  std::size_t length_ = 0;
  std::byte* data_ = nullptr;
  int system_v_id_ = -1;
  int file_ = -1;  // It has no name, and peers find it in /proc.
  std::string path_;
};

}  // namespace tagline
