// What the checks need to hear beyond an observer's events. Test `is_on` before calling any of
// these. All need the engine lock.
#pragma once

#include <cstdint>

namespace tagline {

class Comm;
class Group;
class Object;
class Request;
struct Services;
struct Status;
namespace rma {
class Window;
}

namespace check {

// It turns true while the engine starts, and stays so.
inline constinit bool is_on = false;

// For each engine that is made. `abort` ends the job.
void start(Services& services, int job_size, void (*abort)(int status));
void stop();
// The calling thread is the main one.
void limit_threads(const char* level, bool is_funneled, bool is_serialized);
// Before and after the barrier with which the process is done with MPI. In a job of sessions, some
// ranks may never have started it.
void finishing(bool do_all_take_part);
void finished();

// The program gets its first handle to an object, and gives up its last.
void made(const Object& object, const char* noun);
void freed(const Object& object);

// The call is about to return an error.
void call_failed();
void cancelling(const Request& request);
// A matched probe has taken a message, and the receive that is announced next is for that.
void claimed(const Object& message, Comm& comm, const Status& status);
void receiving(const Object& message);

// The MPI_MODE_ flags of a call on a window.
struct Assertions {
  bool no_check = false;
  bool no_store = false;
  bool no_put = false;
  bool no_precede = false;
  bool no_succeed = false;
};

// After the window has been made, or its memory has changed.
void exposed(rma::Window& window, const void* base, std::int64_t size);
void detached(rma::Window& window, const void* base);
// In place of the window's own functions, which they call.
void fence(rma::Window& window, Assertions assertions);
void complete(rma::Window& window);
void free(rma::Window& window);
// After these calls. `rank` is any_source for all.
void posted(rma::Window& window, const Group& origins, Assertions assertions);
void started(rma::Window& window, const Group& targets, Assertions assertions);
void flushed(rma::Window& window, int rank, bool is_at_target);

}  // namespace check
}  // namespace tagline
