// The objects that the program has not freed. They do not fail the job.
#pragma once

#include <unordered_map>

#include "runtime/check/control.hpp"

namespace tagline::check {

// Ranks mostly leak alike, so one whose list is that of the rank before it stays silent.
class Leaks {
 public:
  void made(const Object& object, const char* noun);
  void freed(const Object& object) { objects_.erase(&object); }

  void tell_next_rank(Services& services) const;
  void read(const ControlMessage& control);
  void list();

 private:
  struct Origin {
    auto operator<=>(const Origin&) const = default;

    std::uint64_t site;
    std::string_view noun;
  };

  std::uint64_t digest() const;

  std::unordered_map<const Object*, Origin> objects_;
  std::uint64_t previous_digest_ = 0;
};

}  // namespace tagline::check
