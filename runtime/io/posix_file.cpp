#include "runtime/io/posix_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <utility>
#include <vector>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/words.hpp"
#include "runtime/io/bus_error.hpp"

namespace tagline::io {
namespace {

constexpr long local_types[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
constexpr std::int64_t mapping_alignment = 32 << 20;

ErrorClass class_of(int error_number) {
  switch (error_number) {
    case ENOENT: return ErrorClass::no_such_file;
    case EEXIST: return ErrorClass::file_exists;
    case EACCES:
    case EPERM: return ErrorClass::access;
    case EROFS: return ErrorClass::read_only;
    case ENOSPC:
    case EFBIG: return ErrorClass::no_space;
    case EDQUOT: return ErrorClass::quota;
    case ENAMETOOLONG:
    case ENOTDIR:
    case EISDIR:
    case ELOOP: return ErrorClass::bad_file;
    case EBUSY:
    case ETXTBSY: return ErrorClass::file_in_use;
    case ENOMEM: return ErrorClass::no_mem;
    default: return ErrorClass::io;
  }
}

[[noreturn]] void refuse(const char* action, const std::string& path, std::int64_t error_number) {
  const int number = static_cast<int>(error_number);
  fail(class_of(number), "cannot ", action, " ", path, ": ", system_reason(number));
}

// The result of a system call that may take long, or minus its errno.
template <class Call>
std::int64_t attempt(const Call& call) {
  const Unlocked unlocked;
  for (;;) {
    const std::int64_t result = call();
    if (result >= 0) return result;
    if (errno != EINTR) return -errno;
  }
}

template <class Call>
std::int64_t checked(const char* action, const std::string& path, const Call& call) {
  const std::int64_t result = attempt(call);
  if (result < 0) refuse(action, path, -result);
  return result;
}

short lock_type(Direction direction) { return direction == Direction::read ? F_RDLCK : F_WRLCK; }

int set_lock(int descriptor, short type, Run range, int command = F_OFD_SETLK) {
  flock lock{};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = range.displacement;
  lock.l_len = range.length;
  return fcntl(descriptor, command, &lock);
}

std::span<std::byte> whole_pages(std::byte* start, std::int64_t length) {
  const std::size_t page = getpagesize();
  const std::size_t before = reinterpret_cast<std::uintptr_t>(start) % page;
  return {start - before, (before + length + page - 1) / page * page};
}

bool are_cached(std::span<std::byte> pages) {
  std::vector<unsigned char> states(pages.size() / getpagesize());
  return mincore(pages.data(), pages.size(), states.data()) == 0 &&
         std::ranges::all_of(states, [](unsigned char state) { return (state & 1) != 0; });
}

}  // namespace

std::string path_of(std::string_view name) {
  for (const std::string_view prefix : {"ufs:", "nfs:", "xfs:", "lustre:", "gpfs:", "beegfs:",
                                        "panfs:", "pvfs2:", "daos:", "ime:", "quobyte:"}) {
    if (name.size() >= prefix.size() && strncasecmp(name.data(), prefix.data(), prefix.size()) == 0)
      return std::string(name.substr(prefix.size()));
  }
  return std::string(name);
}

bool names_nfs(std::string_view name) { return lower_case(name.substr(0, 4)) == "nfs:"; }

void remove_file(const std::string& path) {
  checked("delete", path, [&] { return unlink(path.c_str()); });
}

void PosixFile::open(const std::string& path, int flags, int permissions, bool is_nfs) {
  path_ = path;
  descriptor_ = Descriptor(static_cast<int>(
      checked("open", path, [&] { return ::open(path.c_str(), flags | O_CLOEXEC, permissions); })));
  struct stat facts{};
  if (fstat(descriptor_.get(), &facts) == 0 && S_ISDIR(facts.st_mode)) refuse("open", path, EISDIR);
  struct statfs system{};
  is_nfs_ =
      is_nfs || (fstatfs(descriptor_.get(), &system) == 0 && system.f_type == NFS_SUPER_MAGIC);
  is_local_ = !is_nfs_ && S_ISREG(facts.st_mode) && std::ranges::count(local_types, system.f_type);
  is_ext4_ = system.f_type == EXT4_SUPER_MAGIC;
  is_writable_ = (flags & O_ACCMODE) != O_RDONLY;
  is_readable_ = (flags & O_ACCMODE) != O_WRONLY;
}

void PosixFile::close() {
  mapping_.reset();
  readable_ = {};
  const int number = descriptor_.release();
  // Linux frees the descriptor even if the call is interrupted, so it must not be repeated.
  checked("close", path_, [&] { return ::close(number) == 0 || errno == EINTR ? 0 : -1; });
}

std::int64_t PosixFile::read(Run run, std::byte* out) const {
  std::int64_t done = 0;
  while (done < run.length) {
    const std::int64_t more = checked("read", path_, [&] {
      return pread(descriptor_.get(), out + done, run.length - done, run.displacement + done);
    });
    if (more == 0) break;
    done += more;
  }
  return done;
}

void PosixFile::write(Run run, const std::byte* in) const {
  for (std::int64_t done = 0; done < run.length;) {
    const std::int64_t more = checked("write", path_, [&] {
      return pwrite(descriptor_.get(), in + done, run.length - done, run.displacement + done);
    });
    if (more == 0) refuse("write", path_, ENOSPC);
    done += more;
  }
}

std::shared_ptr<std::byte> PosixFile::map(std::int64_t position) const {
  constexpr std::int64_t length = mapping_alignment + longest_mapped;
  const std::int64_t from = position / mapping_alignment * mapping_alignment;
  if (std::exchange(mapped_from_, from) == from && mapping_)
    return {mapping_, displaced(mapping_.get(), position - from)};
  mapping_.reset();
  const std::string self = text("/proc/self/fd/", descriptor_.get());
  if (!is_readable_ && !readable_) readable_ = Descriptor(::open(self.c_str(), O_RDWR | O_CLOEXEC));
  const int source = is_readable_ ? descriptor_.get() : readable_.get();
  const int protection = PROT_READ | (is_writable_ ? PROT_WRITE : 0);
  void* start = mmap(nullptr, length, protection, MAP_SHARED, source, from);
  if (start == MAP_FAILED) return nullptr;
  const std::shared_ptr<void> mapping(start, [](void* old) { munmap(old, length); });
  // Under ulimit -v the program may need the room.
  if (rlimit as{}; !getrlimit(RLIMIT_AS, &as) && as.rlim_cur == RLIM_INFINITY) mapping_ = mapping;
  return {mapping, displaced(start, position - from)};
}

std::int64_t PosixFile::current_size() const {
  struct stat facts{};
  return fstat(descriptor_.get(), &facts) == 0 ? facts.st_size : 0;
}

// A read fetches from a disk faster than page faults do, and takes no room for a hole in tmpfs.
bool PosixFile::load(Run range, Copy copy) const {
  const auto memory = map(range.displacement);
  if (!memory) return false;
  const std::span pages = whole_pages(memory.get(), range.length);
  const Unlocked unlocked;
  // The rest of a file's last page reads as zeros.
  return end_of(range) <= current_size() && are_cached(pages) &&
         ends_without_bus_error(pages, [&] { copy(memory.get()); });
}

// To write the gaps back, as data sieving does, would undo what another writer has put there
// meanwhile.
bool PosixFile::store(Run range, std::int64_t bytes, const std::byte* last, Copy copy) const {
  const auto memory = map(range.displacement);
  if (!memory) return false;
  const std::span pages = whole_pages(memory.get(), range.length);
  const bool fills_new_pages = bytes >= range.length / 4 && end_of(range) > current_size();
  // Stores neither extend the file, heed RLIMIT_FSIZE nor always set the modification time.
  write({end_of(range) - 1, 1}, last);
  const Unlocked unlocked;
  // These only spare work for each page. What they fail to do, a store does or fails on.
  if (fills_new_pages) {
    if (is_ext4_)
      fallocate(descriptor_.get(), FALLOC_FL_KEEP_SIZE, range.displacement, range.length);
#ifdef MADV_POPULATE_WRITE
    madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
#endif
  }
  return ends_without_bus_error(pages, [&] { copy(memory.get()); });
}

void PosixFile::sync() const {
  const std::int64_t result = attempt([&] { return fsync(descriptor_.get()); });
  // EINVAL comes from a device that has nothing to flush.
  if (result < 0 && result != -EINVAL) refuse("sync", path_, -result);
}

std::optional<std::int64_t> PosixFile::size() const {
  const Coherence fresh(*this, {0, 1}, is_readable_ ? Direction::read : Direction::write);
  struct stat facts{};
  checked("examine", path_, [&] { return fstat(descriptor_.get(), &facts); });
  if (S_ISREG(facts.st_mode)) return facts.st_size;
  if (!S_ISBLK(facts.st_mode)) return std::nullopt;
  return checked("examine", path_, [&] { return lseek(descriptor_.get(), 0, SEEK_END); });
}

void PosixFile::resize(std::int64_t size) const {
  checked("resize", path_, [&] { return ftruncate(descriptor_.get(), size); });
}

void PosixFile::preallocate(std::int64_t size) const {
  if (size == 0) return;
  const std::int64_t result = attempt([&] { return fallocate(descriptor_.get(), 0, 0, size); });
  if (result == 0) return;
  if (result != -EOPNOTSUPP) refuse("preallocate", path_, -result);
  // The C library then writes to each block, which is safe only where there is no data yet.
  const std::int64_t end = this->size().value_or(size);
  if (end >= size) return;
  checked("preallocate", path_, [&] {
    errno = posix_fallocate(descriptor_.get(), end, size - end);
    return errno == 0 ? 0 : -1;
  });
}

bool PosixFile::try_lock(Run range, Direction direction) {
  if (lock_ != Lock::none) return false;
  if (set_lock(descriptor_.get(), lock_type(direction), range) == 0) {
    lock_ = Lock::for_atomicity;
    return true;
  }
  if (errno == EAGAIN || errno == EACCES || errno == EINTR) return false;
  refuse("take the lock that atomic mode needs on", path_, errno);
}

void PosixFile::unlock() noexcept {
  set_lock(descriptor_.get(), F_UNLCK, {0, 0});
  lock_ = Lock::none;
}

// It may block, since the holder of such a lock never waits for another rank.
PosixFile::Coherence::Coherence(const PosixFile& file, Run range, Direction direction) {
  if (!file.is_nfs_ || range.length == 0) return;
  while (file.lock_ == Lock::for_coherence) attempt([] { return usleep(100); });
  if (file.lock_ == Lock::for_atomicity) return;
  file.lock_ = Lock::for_coherence;
  const std::int64_t result = attempt(
      [&] { return set_lock(file.descriptor_.get(), lock_type(direction), range, F_OFD_SETLKW); });
  if (result < 0) {
    file.lock_ = Lock::none;
    refuse("take the lock that NFS needs on", file.path_, -result);
  }
  file_ = &file;
}

// The client writes the range back before it lets go.
PosixFile::Coherence::~Coherence() {
  if (!file_) return;
  attempt([&] { return set_lock(file_->descriptor_.get(), F_UNLCK, {0, 0}); });
  file_->lock_ = Lock::none;
}

}  // namespace tagline::io
