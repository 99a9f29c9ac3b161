// An open file: its state, and the calls of sections 14.2, 14.3 and 14.6. access.hpp moves data.
//
// A collective call takes its arguments from a function, so that one rank's bad argument can fail
// the call on all ranks.
#pragma once

#include <list>
#include <memory>
#include <string>

#include "runtime/io/agreement.hpp"
#include "runtime/io/hints.hpp"
#include "runtime/io/merger.hpp"
#include "runtime/io/shared_pointer.hpp"
#include "runtime/progress/operation_queue.hpp"

namespace tagline::io {

struct Mode {
  int amode = 0;  // As the program gave it.
  bool reads = false;
  bool writes = false;
  bool creates = false;
  bool is_exclusive = false;
  bool appends = false;
  bool deletes_on_close = false;
  bool is_sequential = false;
};

struct Opening {
  std::string path;
  Mode mode;
  const Info* info = nullptr;
  bool is_nfs = false;
};

struct NewView {
  View view;
  bool starts_at_shared_pointer = false;  // MPI_DISPLACEMENT_CURRENT
  const Info* info = nullptr;
};

enum class Whence : std::uint8_t { start, current, end };

class File final : public ErrorTarget {
 public:
  // Collective, as are all the calls that follow.
  File(Comm& comm, FunctionRef<Opening()> arguments);
  // The file is closed even if this throws.
  void close();
  void set_view(FunctionRef<NewView()> arguments);
  void set_size(std::int64_t size);
  void preallocate(std::int64_t size);
  void set_atomicity(bool is_atomic);
  void sync();
  void seek_shared(std::int64_t offset, FunctionRef<Whence()> whence);

  // Local calls. Offsets count etypes.
  void set_hints(const Info* info) { hints_.update(info, comm_->size()); }
  Ref<Info> hints_in_use() const;
  std::int64_t size() const { return descriptor_.size().value_or(0); }
  void seek(std::int64_t offset, Whence whence);
  std::int64_t offset() const;
  std::int64_t shared_offset();

  bool is_open() const { return shared_pointer_ != nullptr; }
  Comm& comm() const { return *comm_; }
  const std::string& path() const { return descriptor_.path(); }
  const Mode& mode() const { return mode_; }
  const View& view() const { return view_; }
  bool is_atomic() const { return is_atomic_; }

  // The split collective that has begun and not ended (section 14.4.5).
  Ref<Request> split_access;
  // The default error handler of files only returns, and few programs look. So while it is in
  // place, the first failure that may have lost data is printed too.
  bool prints_loss = false;

 private:
  friend class Operation;

  void open_descriptor(const Opening& opening);
  void change_size(std::int64_t size, void (PosixFile::*change)(std::int64_t) const);
  std::int64_t place_after_seek(std::int64_t place, std::int64_t offset, Whence whence) const;
  void finish_operations();
  void note_loss(const Failure& failure);
  void together_or_lose(FunctionRef<void()> step);
  void require_permission(Direction direction) const;
  void require_random_access() const;

  Ref<Comm> comm_;
  Aggregators aggregators_;
  Mode mode_;
  Hints hints_;
  PosixFile descriptor_;
  std::string path_to_delete_;
  View view_;
  std::int64_t place_ = 0;  // The individual pointer.
  std::unique_ptr<SharedPointer> shared_pointer_;
  bool is_atomic_ = false;
  OperationQueue lockers_;
  std::list<Request*> operations_;  // Those that are pending.
};

}  // namespace tagline::io
