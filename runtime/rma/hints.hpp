// A window's info hints (MPI 5.0, 12.2). Unknown keys and invalid values are ignored.
#pragma once

#include <cstdint>

#include "runtime/base/info.hpp"

namespace tagline::rma {

enum class Flavor : std::uint8_t { created, allocated, shared, dynamic };

class Hints {
 public:
  // `given` may be null.
  Hints(Flavor flavor, const Info* given);

  // Those that shaped the window's memory stay as they are.
  void change(const Info& given);
  const Info& in_use() const { return values_; }

  bool expects_locks() const { return values_.find("no_locks") != "true"; }
  bool allows_gaps() const { return values_.find("alloc_shared_noncontig") == "true"; }
  // Whether accumulates are to be atomic word by word, and not under a lock.
  bool wants_word_atomics() const {
    const std::int64_t bytes = number("mpi_accumulate_granularity");
    return bytes > 0 && bytes <= 8;
  }
  std::int64_t alignment() const { return number("mpi_minimum_memory_alignment"); }
  // How many ranks of a host reach each other's memory directly; zero for all of them.
  std::int64_t ranks_per_region() const { return number("tagline_ranks_per_region"); }

 private:
  std::int64_t number(std::string_view key) const;

  Info values_;
};

}  // namespace tagline::rma
