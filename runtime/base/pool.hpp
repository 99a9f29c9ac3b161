// Free lists for what is made once per message: requests and coroutine frames. The engine lock
// protects them.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "runtime/base/hints.hpp"

namespace tagline {

class Pool {
 public:
  void* take(std::size_t bytes) {
    if (!is_pooled(bytes)) return ::operator new(bytes);
    Block*& head = free_[size_class(bytes)];
    if (rarely(!head)) return ::operator new(size_class(bytes) * granule);
    Block* block = head;
    head = block->next;
    return block;
  }

  void give_back(void* memory, std::size_t bytes) noexcept {
    if (!is_pooled(bytes)) return ::operator delete(memory);
    Block*& head = free_[size_class(bytes)];
    head = new (memory) Block{head};
  }

  // Returns the idle blocks to the system.
  void trim() noexcept {
    for (Block*& head : free_) {
      while (head) ::operator delete(std::exchange(head, head->next));
    }
  }

 private:
  struct Block {
    Block* next;
  };
  static constexpr std::size_t granule = 32;
  static constexpr std::size_t largest = 2048;

  static constexpr std::size_t size_class(std::size_t bytes) {
    return (bytes + granule - 1) / granule;
  }
  static constexpr bool is_pooled([[maybe_unused]] std::size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    return false;  // Reuse would hide a use after free.
#else
    return bytes <= largest;
#endif
  }

  Block* free_[largest / granule + 1] = {};
};

inline constinit Pool pool;

// A base class that makes `new` and `delete` use the pool.
struct Pooled {
  static void* operator new(std::size_t bytes) { return pool.take(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept {
    pool.give_back(memory, bytes);
  }
};

}  // namespace tagline
