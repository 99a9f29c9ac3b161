#include "runtime/check/memory_map.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>

#include "runtime/base/lasting.hpp"
#include "runtime/base/loaded_object.hpp"

namespace tagline::check {
namespace {

class MemoryMap {
 public:
  Protection protection_of(Span span, Protection wanted) {
    bool may_go = false;
    if (const Protection known = look_up(span, may_go); known >= wanted) {
      may_go = may_go && !program_.holds(reinterpret_cast<void*>(span.start));
      // This costs far less than reading the map.
      const std::uintptr_t page = span.start & -page_bytes_;
      if (!may_go || msync(reinterpret_cast<void*>(page), span.end - page, MS_ASYNC) == 0)
        return known;
    }
    read();
    // Without /proc nothing is known.
    return regions_.empty() ? Protection::writable : look_up(span, may_go);
  }

  std::uintptr_t heap_start() const { return heap_start_; }

 private:
  struct Region {
    Span span;
    Protection protection;
    bool may_go;
  };

  Protection look_up(Span span, bool& may_go) const {
    Protection least = Protection::writable;
    auto region = std::ranges::upper_bound(regions_, span.start, {},
                                           [](const Region& one) { return one.span.end; });
    for (; !span.is_empty(); span.start = region++->span.end) {
      if (region == regions_.end() || region->span.start > span.start) return Protection::unmapped;
      least = std::min(least, region->protection);
      may_go |= region->may_go;
    }
    return least;
  }

  void read() {
    regions_.clear();
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      Span span;
      char rights[5] = {};
      if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %4s", &span.start, &span.end,
                      rights) != 3)
        continue;
      const bool is_heap = line.ends_with("[heap]");
      if (is_heap && heap_start_ == 0) heap_start_ = span.start;
      regions_.push_back({span,
                          rights[1] == 'w'   ? Protection::writable
                          : rights[0] == 'r' ? Protection::read_only
                                             : Protection::inaccessible,
                          !is_heap && !line.ends_with("[stack]")});
    }
  }

  const LoadedObject program_ = LoadedObject::all().front();
  std::vector<Region> regions_;
  std::uintptr_t heap_start_ = 0;
  std::uintptr_t page_bytes_ = getpagesize();
};

}  // namespace

Protection protection_of(Span span, Protection wanted) {
  return lasting<MemoryMap>().protection_of(span, wanted);
}

Span main_heap() {
  const std::uintptr_t start = lasting<MemoryMap>().heap_start();
  return start != 0 ? Span{start, reinterpret_cast<std::uintptr_t>(sbrk(0))} : Span{};
}

}  // namespace tagline::check
