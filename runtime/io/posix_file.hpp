// An open POSIX file. Its errors name the path and the system's reason. Other threads may enter MPI
// while it is in a system call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/descriptor.hpp"
#include "runtime/datatype/runs.hpp"

namespace tagline::io {

enum class Direction : bool { read, write };

inline std::int64_t end_of(Run run) { return run.displacement + run.length; }

// A file name without the prefix, such as "ufs:", by which other libraries choose a driver.
std::string path_of(std::string_view name);
bool names_nfs(std::string_view name);

void remove_file(const std::string& path);

class PosixFile {
 public:
  // `is_nfs` is for a file system that does not say so itself.
  void open(const std::string& path, int flags, int permissions, bool is_nfs);
  // Some file systems report a failed write only here.
  void close();
  const std::string& path() const { return path_; }
  // Whether all its readers, writers and mappings meet in one page cache.
  bool is_local() const { return is_local_; }

  // Gives fewer bytes than asked for only at the end of the file.
  std::int64_t read(Run run, std::byte* out) const;
  void write(Run run, const std::byte* in) const;
  // From 1 to IOV_MAX pieces in increasing order, and none of the bytes between them.
  void write(std::span<const Run> pieces, const std::byte* in) const;
  void sync() const;

  // Nothing for a character device, which has no end.
  std::optional<std::int64_t> size() const;
  void resize(std::int64_t size) const;
  void preallocate(std::int64_t size) const;

  // A byte-range lock of the open file description. It has one holder at a time, since the system
  // cannot tell apart two that share a descriptor. False if the range or the descriptor is taken.
  bool try_lock(Run range, Direction direction);
  void unlock() noexcept;

  // To be held around reads and writes. An NFS client widens a write to whole pages of its cache,
  // and trusts that cache for a while, unless the range is locked. Elsewhere it does nothing.
  class Coherence {
   public:
    Coherence(const PosixFile& file, Run range, Direction direction);
    Coherence(const Coherence&) = delete;
    Coherence& operator=(const Coherence&) = delete;
    ~Coherence();

   private:
    const PosixFile* file_ = nullptr;  // Null if it holds no lock.
  };

 private:
  enum class Lock : std::uint8_t { none, for_atomicity, for_coherence };

  std::shared_ptr<void> map(std::int64_t from) const;
  std::int64_t store(std::span<const Run> pieces, const std::byte* in) const;

  Descriptor descriptor_;
  std::string path_;
  bool is_nfs_ = false;
  bool is_readable_ = false;
  bool is_local_ = false;
  mutable Lock lock_ = Lock::none;
  mutable Descriptor readable_;            // A mapping needs one, even to write.
  mutable std::shared_ptr<void> mapping_;  // The latest, kept to spare its page faults.
  mutable std::int64_t mapped_from_ = 0;
};

}  // namespace tagline::io
