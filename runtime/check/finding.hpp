// Call sites, and the report that ends a job.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/base/code_place.hpp"
#include "runtime/base/process_id.hpp"
#include "runtime/base/words.hpp"

namespace tagline::check {

inline constexpr int failure_status = 122;

// A call of one MPI function, of this rank or another. It lasts as long as the process.
struct Site {
  explicit Site(std::uint64_t number) : id(number) {}
  void name(std::string called, CodePlace where);

  std::uint64_t id;  // The same in every process.
  std::string function;
  CodePlace place;

  bool is_excused = false;  // By TAGLINE_CHECK_IGNORE.
  std::unordered_set<ProcessId> known_to;
  // Of the buffers that it has named, for bounds.cpp.
  std::int64_t buffers = 0;
  std::uintptr_t longest = 0;
};

class Sites {
 public:
  // `function` must last.
  Site& own(const char* function, const void* address);
  // That of the call which the thread is in.
  Site& current();
  // Another rank's is nameless until that has introduced it.
  Site& with_id(std::uint64_t id) { return by_id_.try_emplace(id, id).first->second; }

 private:
  using Key = std::pair<const char*, const void*>;
  struct Hash {
    std::size_t operator()(Key key) const noexcept {
      return reinterpret_cast<std::uintptr_t>(key.first) * 31 +
             reinterpret_cast<std::uintptr_t>(key.second);
    }
  };

  std::unordered_map<std::uint64_t, Site> by_id_;
  std::unordered_map<Key, Site*, Hash> own_;
};

// One call's part in a finding. `deed` follows the function's name.
struct Party {
  ProcessId rank;
  const Site* site;
  std::string deed;
};

// This process's place in the job, as of the latest start().
struct Standing {
  Sites sites;
  ProcessId self = 0;
  int job_size = 0;
  Words excused;  // The starts of names of programs, libraries and their functions.
  void (*abort)(int status) = nullptr;
};

Standing& standing();

inline Party own_part(const Site& site, std::string deed) {
  return {standing().self, &site, std::move(deed)};
}

// The job goes on.
void remark(const std::string& headline, const std::vector<Party>& parties);
// Ends the job, unless one of the calls is excused.
void accuse(const std::string& headline, const std::vector<Party>& parties);

// "1 byte", "2 bytes"
std::string counted(std::int64_t count, const char* noun);

}  // namespace tagline::check
