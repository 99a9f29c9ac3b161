// The memory that a process has attached to a dynamic window.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "runtime/base/error.hpp"
#include "runtime/datatype/buffer.hpp"

namespace tagline::rma {

// The addresses from `first` to just before `end`, in integers so wide that no argument wraps them.
struct Reach {
  __int128_t first;
  __int128_t end;
};

// What `count` elements at `address` touch. There is at least one.
inline Reach reach_of(__int128_t address, std::int64_t count, const Datatype& type) {
  const __int128_t first = address + type.true_lower_bound();
  const __int128_t last = first + __int128_t{count - 1} * type.extent();
  return first <= last ? Reach{first, last + type.true_extent()}
                       : Reach{last, first + type.true_extent()};
}

class Attachments {
 public:
  void attach(const void* base, std::int64_t size);
  void detach(const void* base);

  // An address that is not attached, among the packed bytes [offset, offset + length) of `data`.
  // They may lie in several regions.
  std::optional<std::int64_t> find_gap(const Buffer& data, std::int64_t offset,
                                       std::int64_t length) const;

 private:
  std::optional<std::int64_t> find_gap(Reach reach) const;

  std::map<std::int64_t, std::int64_t> starts_by_end_;
  std::multiset<const void*> empty_;  // They overlap nothing, but can be detached.
};

Error unattached(int rank, std::int64_t address);

}  // namespace tagline::rma
