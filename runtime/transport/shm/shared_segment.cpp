#include "runtime/transport/shm/shared_segment.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "runtime/base/machine.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/transport/ucx/worker.hpp"

namespace tagline {
namespace {

// In another namespace, the same number or path may name something else. So a segment ends with a
// random seal, which its key repeats.
constexpr std::size_t seal_bytes = 16;

// The path of a file follows it.
struct SegmentKey {
  std::uint64_t length;
  std::int64_t system_v_id;
  char seal[seal_bytes];
};

std::byte* or_null(void* mapped) {
  return mapped == MAP_FAILED ? nullptr : static_cast<std::byte*>(mapped);
}

std::byte* map_file(int file, std::size_t length) {
  return or_null(mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
}

// A file could be made longer than memory is.
bool fits_memory(std::size_t length) {
  std::byte* trial =
      or_null(mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (trial) munmap(trial, length);
  return trial != nullptr;
}

std::byte* attach_system_v(int segment, std::size_t length) {
  shmid_ds facts{};
  if (shmctl(segment, IPC_STAT, &facts) != 0 || facts.shm_segsz != length) return nullptr;
  return or_null(shmat(segment, nullptr, 0));
}

std::byte* attach_file(const std::string& path, std::size_t length) {
  struct stat facts{};
  const bool fits = stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) &&
                    static_cast<std::size_t>(facts.st_size) == length;
  const int file = fits ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  std::byte* data = map_file(file, length);
  close(file);
  return data;
}

}  // namespace

Ref<SharedSegment> SharedSegment::create(const Worker& worker, std::size_t bytes) {
  // Whoever keeps UCX from allocating shared memory means this too.
  if (worker.ucx_setting("UCX_ALLOC_PRIO").value_or("md:").find("md:") == std::string::npos)
    return nullptr;
  auto segment = make<SharedSegment>();
  const std::size_t length = segment->length_ = bytes + seal_bytes;
  const std::string& folder = worker.intranode.folder;
  if (folder.empty()) segment->system_v_id_ = shmget(IPC_PRIVATE, length, IPC_CREAT | 0600);
  if (segment->system_v_id_ >= 0) {
    segment->data_ = or_null(shmat(segment->system_v_id_, nullptr, 0));
    shmctl(segment->system_v_id_, IPC_RMID, nullptr);  // It goes with the last process that has it.
  } else if (fits_memory(length)) {
    segment->make_file(folder);
  }
  if (!segment->data_) return nullptr;
  std::memcpy(segment->data_ + bytes, random_digits(seal_bytes).data(), seal_bytes);
  return segment;
}

void SharedSegment::make_file(const std::string& folder) {
  const auto length = static_cast<off_t>(length_);
  if (folder.empty()) {
    file_ = memfd_create("tagline", MFD_CLOEXEC);
    path_ = text("/proc/", getpid(), "/fd/", file_);
    if (file_ >= 0 && ftruncate(file_, length) == 0) data_ = map_file(file_, length_);
    return;
  }
  path_ = text(folder, "/", random_digits(16));
  const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return;
  // A store to a page that the file system has no room for would be fatal.
  if (posix_fallocate(file, 0, length) == 0) data_ = map_file(file, length_);
  close(file);
}

SharedSegment::~SharedSegment() {
  if (data_) system_v_id_ >= 0 ? shmdt(data_) : munmap(data_, length_);
  if (file_ >= 0) {
    close(file_);
  } else if (!path_.empty()) {
    unlink(path_.c_str());
  }
}

std::string SharedSegment::key() const {
  SegmentKey key{length_, system_v_id_};
  std::memcpy(key.seal, data_ + length_ - seal_bytes, seal_bytes);
  return text(bytes_of(key), path_);
}

Ref<SharedSegment> SharedSegment::attach(std::string_view key) {
  const auto [length, system_v_id, seal] = take<SegmentKey>(key);
  auto segment = make<SharedSegment>();
  segment->length_ = length;
  segment->system_v_id_ = static_cast<int>(system_v_id);
  segment->data_ = system_v_id >= 0 ? attach_system_v(segment->system_v_id_, length)
                                    : attach_file(std::string(key), length);
  const bool is_it =
      segment->data_ && std::memcmp(segment->data_ + length - seal_bytes, seal, seal_bytes) == 0;
  return is_it ? segment : nullptr;
}

}  // namespace tagline
