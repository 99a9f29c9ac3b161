#include "tests/simulation/memory.hpp"

#include <sys/mman.h>
#include <sys/shm.h>

#include <cstddef>
#include <cstdlib>
#include <map>
#include <new>

namespace tagline::simulation {
namespace {

struct alignas(std::max_align_t) BlockHead {
  Account* account;
  std::int64_t bytes;
};

struct ModelSegment {
  void* data;
  std::size_t bytes;
  int attached = 0;
};

// A process may have fewer mappings than a job has ranks, so they all share the segment's one.
std::map<int, ModelSegment> segments;
std::map<const void*, int> segment_at;
int last_segment = 0;

}  // namespace

void* map_memory(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  return memory;
}

// The linker's --wrap leads the runtime's calls here.
extern "C" {

int __wrap_shmget(key_t /*key*/, std::size_t bytes, int /*flags*/) {
  const Charging to_nobody(nullptr);
  void* data = map_memory(bytes);
  segments[++last_segment] = {data, bytes};
  return segment_at[data] = last_segment;
}

void* __wrap_shmat(int id, const void* /*where*/, int /*flags*/) {
  ++segments.at(id).attached;
  return segments.at(id).data;
}

int __wrap_shmctl(int id, int command, shmid_ds* facts) {
  if (command == IPC_STAT) facts->shm_segsz = segments.at(id).bytes;
  return 0;
}

int __wrap_shmdt(const void* data) {
  const auto segment = segments.find(segment_at.at(data));
  if (--segment->second.attached > 0) return 0;
  munmap(segment->second.data, segment->second.bytes);
  segments.erase(segment);
  segment_at.erase(data);
  return 0;
}
}

}  // namespace tagline::simulation

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  using namespace tagline::simulation;
  auto* head = static_cast<BlockHead*>(std::malloc(sizeof(BlockHead) + bytes));
  if (!head) throw std::bad_alloc();
  *head = {Charging::current, static_cast<std::int64_t>(bytes)};
  if (head->account) head->account->add(head->bytes);
  return head + 1;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  if (!memory) return;
  auto* head = static_cast<tagline::simulation::BlockHead*>(memory) - 1;
  if (head->account) head->account->add(-head->bytes);
  std::free(head);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
