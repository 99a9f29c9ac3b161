#include "runtime/observe/profile/record_file.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "runtime/base/error.hpp"

namespace tagline::observe {
namespace {

constexpr std::size_t record_step = 64 << 10;  // A whole number of pages.
constexpr int populate_for_writing = 23;       // MADV_POPULATE_WRITE, which older headers lack.

// A longer file would bring SIGXFSZ.
std::size_t within_file_limit(std::size_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  return std::min<rlim_t>(bytes, limit.rlim_cur) / record_step * record_step;
}

}  // namespace

RecordFile::RecordFile(int descriptor, std::size_t capacity)
    : capacity_(within_file_limit(capacity)) {
  void* mapping = ftruncate(descriptor, static_cast<off_t>(capacity_)) == 0
                      ? mmap(nullptr, capacity_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                      : MAP_FAILED;
  if (mapping == MAP_FAILED) fail(ErrorClass::no_mem, system_reason(errno));
  start_ = static_cast<char*>(mapping);
  // A core file would give each untouched page memory.
  madvise(start_, capacity_, MADV_DONTDUMP);
  if (!make_room(sizeof(report::Header))) fail(ErrorClass::no_mem, system_reason(ENOSPC));
  header().format = report::Header::current_format;
  header().length = sizeof(report::Header);
}

// Pages are asked for ahead, since a store to one that /dev/shm has no room for brings SIGBUS.
// Kernels before 5.14 cannot tell.
bool RecordFile::make_room(std::size_t length) {
  for (; allocated_ < length; allocated_ += record_step) {
    if (allocated_ == capacity_) return false;
    if (madvise(start_ + allocated_, record_step, populate_for_writing) != 0 && errno != EINVAL)
      return false;
  }
  return true;
}

char* RecordFile::add_bytes(report::EntryKind kind, std::string_view entry, std::string_view tail) {
  const std::size_t length = (sizeof(report::EntryHead) + entry.size() + tail.size() + 7) / 8 * 8;
  const std::size_t offset = header().length;
  if (header().is_full || !make_room(offset + length)) {
    header().is_full = 1;
    return nullptr;
  }
  const report::EntryHead head{kind, static_cast<std::uint32_t>(length)};
  char* const added = std::ranges::copy(bytes_of(head), start_ + offset).out;
  std::ranges::copy(tail, std::ranges::copy(entry, added).out);
  std::atomic_ref(header().length).store(offset + length, std::memory_order_release);
  return added;
}

}  // namespace tagline::observe
