// An open POSIX file. Its errors name the path and the system's reason. Other threads may enter MPI
// while it is in a system call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/function_ref.hpp"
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

  // Short pieces of a local file move fastest through a shared mapping. These call copy(memory)
  // with the memory of a range of up to `longest_mapped` bytes. If they give false, it may have
  // done any part of its work, and reads or writes must do that over, which names the true error.
  static constexpr std::int64_t longest_mapped = 4 << 20;
  using Copy = FunctionRef<void(std::byte*)>;
  // False also unless the whole range is in the page cache.
  bool load(Run range, Copy copy) const;
  // `last` is the range's last byte, and `bytes` is how many of them will be stored.
  bool store(Run range, std::int64_t bytes, const std::byte* last, Copy copy) const;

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

  // Points to the byte at `position`, and is null if the file cannot be mapped.
  std::shared_ptr<std::byte> map(std::int64_t position) const;
  std::int64_t current_size() const;

  Descriptor descriptor_;
  std::string path_;
  bool is_nfs_ = false;
  bool is_readable_ = false;
  bool is_writable_ = false;
  bool is_local_ = false;
  bool is_ext4_ = false;
  mutable Lock lock_ = Lock::none;
  mutable Descriptor readable_;            // A mapping needs one, even to write.
  mutable std::shared_ptr<void> mapping_;  // The latest, kept to spare its page faults.
  mutable std::int64_t mapped_from_ = 0;
};

}  // namespace tagline::io
