// What the guard and the calls on requests tell the observers. Test `is_on` before calling any of
// these. All need the engine lock.
#pragma once

#include "runtime/base/object.hpp"

namespace tagline {

class Request;
struct Status;
namespace io {
class File;
}
namespace rma {
class Window;
}

namespace observe {

// It turns true while the engine starts, and stays so.
inline constinit bool is_on = false;

// A call begins, and ends. With it end the operations that it announced and gave no request for.
void enter(const char* function) noexcept;
void leave() noexcept;

// The call is one on this object.
void use(const rma::Window& window) noexcept;
void use(const io::File& file) noexcept;
// Of the call's blocking receive.
void note_status(const Status& status) noexcept;
// MPI_Pcontrol.
void control(int level);

// Hands the operations that the call has announced to its request, and gives that. If there are any
// and `request` is null, since they are over already, it makes one.
Ref<Request> attach(Request* request);

// The rest are for a request that has an observation().
// Before MPI_Start starts it.
void restart(Request& request);
// In place of Request::collect().
void collect(Request& request, Status& status);
// The program's handle to it is about to go.
void forget(Request& request) noexcept;

}  // namespace observe
}  // namespace tagline
