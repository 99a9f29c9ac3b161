#include "runtime/io/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <climits>

#include "runtime/base/log.hpp"
#include "runtime/construct/duplicate.hpp"

namespace tagline::io {
namespace {

// The program may change its folder before it closes the file.
std::string absolute(const std::string& path) {
  char folder[PATH_MAX];
  return path.starts_with('/') || !getcwd(folder, sizeof folder) ? path : text(folder, "/", path);
}

// One number for arguments that the ranks must agree on.
std::int64_t fingerprint(std::string_view arguments) {
  return static_cast<std::int64_t>(std::hash<std::string_view>()(arguments));
}

}  // namespace

File::File(Comm& comm, FunctionRef<Opening()> arguments)
    : comm_(construct::private_copy(comm)), aggregators_(*comm_), lockers_(comm.progress(), 1) {
  comm_->name = comm.label();
  Opening opening;
  together(*comm_, "the access mode", [&] {
    opening = arguments();
    return opening.mode.amode;
  });
  comm_->name = text("file ", opening.path);
  mode_ = opening.mode;
  hints_.aggregators = aggregators_.usual_count;
  set_hints(opening.info);
  // Rank 0 goes first, since only one rank can create a file exclusively.
  for (const bool is_first : {true, false}) {
    together(*comm_, [&] {
      if (is_first == (comm_->rank() == 0)) open_descriptor(opening);
    });
  }
  shared_pointer_ = std::make_unique<SharedPointer>(*comm_, place_);
}

void File::open_descriptor(const Opening& opening) {
  int flags = !mode_.writes ? O_RDONLY : mode_.reads ? O_RDWR : O_WRONLY;
  if (comm_->rank() == 0) {
    if (mode_.creates) flags |= O_CREAT | (mode_.is_exclusive ? O_EXCL : 0);
    if (mode_.deletes_on_close) path_to_delete_ = absolute(opening.path);
  }
  descriptor_.open(opening.path, flags, permissions_in(opening.info), opening.is_nfs);
  if (mode_.appends) place_ = size();
}

void File::close() {
  finish_operations();
  Failure failure;
  failure.attempt([&] {
    together_or_lose([&] {
      descriptor_.close();
      if (!split_access) return;
      const Ref<Request> forgotten = std::exchange(split_access, nullptr);
      Status status;
      forgotten->collect(status);
    });
  });
  split_access = nullptr;
  shared_pointer_.reset();
  if (mode_.deletes_on_close) {
    together(*comm_, [&] {
      if (comm_->rank() == 0) remove_file(path_to_delete_);
    });
  }
  failure.rethrow();
}

void File::set_view(FunctionRef<NewView()> arguments) {
  finish_operations();
  NewView next;
  together(*comm_, "the data representation", [&] {
    next = arguments();
    if (next.starts_at_shared_pointer && !mode_.is_sequential) {
      fail(ErrorClass::arg, "MPI_DISPLACEMENT_CURRENT needs MPI_MODE_SEQUENTIAL");
    }
    return fingerprint(next.view.representation().name());
  });
  std::int64_t place = shared_pointer_->is_owner() ? shared_pointer_->replace(0) : 0;
  take_from_first_rank(*comm_, &place, sizeof place);
  if (next.starts_at_shared_pointer) next.view.displacement = view_.position_of(place);
  view_ = std::move(next.view);
  place_ = 0;
  set_hints(next.info);
}

void File::set_size(std::int64_t size) { change_size(size, &PosixFile::resize); }

void File::preallocate(std::int64_t size) { change_size(size, &PosixFile::preallocate); }

void File::change_size(std::int64_t size, void (PosixFile::*change)(std::int64_t) const) {
  finish_operations();
  together(*comm_, "the size", [&] {
    if (size < 0) fail(ErrorClass::arg, "size ", size, " is negative");
    require_permission(Direction::write);
    require_random_access();
    return size;
  });
  together_or_lose([&] {
    if (comm_->rank() == 0) (descriptor_.*change)(size);
  });
}

void File::set_atomicity(bool is_atomic) {
  finish_operations();
  together(*comm_, "the atomicity", [&] { return is_atomic ? 1 : 0; });
  is_atomic_ = is_atomic;
}

// Every rank flushes, since an aggregator holds what others have written.
void File::sync() {
  finish_operations();
  together_or_lose([&] {
    if (mode_.writes) descriptor_.sync();
  });
}

void File::seek_shared(std::int64_t offset, FunctionRef<Whence()> whence) {
  finish_operations();
  together(*comm_, "the offset or whence", [&] {
    require_random_access();
    return fingerprint(text(offset, " ", static_cast<int>(whence())));
  });
  together(*comm_, [&] {
    if (!shared_pointer_->is_owner()) return;
    shared_pointer_->replace(place_after_seek(shared_pointer_->add(0), offset, whence()));
  });
}

Ref<Info> File::hints_in_use() const {
  auto info = make<Info>();
  info->set("filename", descriptor_.path());
  hints_.report(*info);
  return info;
}

void File::seek(std::int64_t offset, Whence whence) {
  require_random_access();
  place_ = place_after_seek(place_, offset, whence);
}

std::int64_t File::offset() const {
  require_random_access();
  return place_ / view_.unit();
}

std::int64_t File::shared_offset() {
  std::int64_t place = 0;
  const DescribedBy owner([&](Needs& needs) { shared_pointer_->describe(needs); });
  comm_->progress().run(owner, shared_pointer_->advance(0, place));
  return place / view_.unit();
}

std::int64_t File::place_after_seek(std::int64_t place, std::int64_t offset, Whence whence) const {
  const std::int64_t base = whence == Whence::start     ? 0
                            : whence == Whence::current ? place / view_.unit()
                                                        : view_.end_offset(size());
  return view_.place_of(std::min(offset, INT64_MAX - base) + base);
}

// The standard leaves this to the program. Waiting loses nothing, and lets operations use the view.
void File::finish_operations() {
  while (!operations_.empty()) {
    const Ref<Request> operation = operations_.front();
    comm_->progress().wait(*operation, [&] { return !operation->is_pending(); });
  }
}

void File::note_loss(const Failure& failure) {
  if (!failure || !std::exchange(prints_loss, false)) return;
  log_line(
      text("a write to ", descriptor_.path(),
           " failed, which the file's default error handler only returns: ", failure.message()));
}

void File::together_or_lose(FunctionRef<void()> step) {
  together(*comm_, [&] {
    Failure own;
    own.attempt(step);
    if (mode_.writes) note_loss(own);
    own.rethrow();
  });
}

void File::require_permission(Direction direction) const {
  if (direction == Direction::write && !mode_.writes) {
    fail(ErrorClass::read_only, descriptor_.path(), " was opened with MPI_MODE_RDONLY");
  }
  if (direction == Direction::read && !mode_.reads) {
    fail(ErrorClass::access, descriptor_.path(), " was opened with MPI_MODE_WRONLY");
  }
}

void File::require_random_access() const {
  if (!mode_.is_sequential) return;
  fail(ErrorClass::unsupported_operation, descriptor_.path(),
       " was opened with MPI_MODE_SEQUENTIAL, which allows only access by the shared pointer");
}

}  // namespace tagline::io
