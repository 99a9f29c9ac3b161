#include "runtime/io/posix_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>

#include "runtime/base/engine_lock.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/words.hpp"

namespace tagline::io {
namespace {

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
  is_readable_ = (flags & O_ACCMODE) != O_WRONLY;
}

void PosixFile::close() {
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
