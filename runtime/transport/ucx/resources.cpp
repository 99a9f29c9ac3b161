#include "runtime/transport/ucx/resources.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/machine.hpp"
#include "runtime/base/scoped_state.hpp"
#include "runtime/transport/ucx/library.hpp"
#include "runtime/transport/ucx/tcp_sockets.hpp"

namespace tagline {
namespace {

bool has_huge_pages = false;

// UCX lets the user's group read and write its segments, which hold the job's messages. Changing
// their mode afterwards would leave a gap, and miss those that a pool adds later.
int make_segment(key_t key, std::size_t bytes, int flags) noexcept {
  // UCX always tries for huge pages first, and valgrind warns of that.
  if ((flags & SHM_HUGETLB) != 0 && !has_huge_pages) {
    errno = ENOMEM;
    return -1;
  }
  return shmget(key, bytes, flags & ~0077);
}

int make_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                void* argument) noexcept {
  const SignalsBlocked blocked;
  const DefaultFloatingPoint inherited;
  return pthread_create(thread, attributes, body, argument);
}

int make_socket(int family, int type, int protocol) noexcept {
  const int made = tame_descriptor(socket(family, type | SOCK_CLOEXEC, protocol));
  if (made >= 0) note_ucx_socket(made);
  return made;
}

int make_pipe(int* ends) noexcept {
  if (pipe2(ends, O_CLOEXEC) != 0) return -1;
  for (int* end : {ends, ends + 1}) *end = tame_descriptor(*end);
  return 0;
}

int make_eventfd(unsigned count, int flags) noexcept {
  return tame_descriptor(eventfd(count, flags | EFD_CLOEXEC));
}

int make_epoll(int /*size*/) noexcept { return tame_descriptor(epoll_create1(EPOLL_CLOEXEC)); }

int make_timer(int clock, int flags) noexcept {
  return tame_descriptor(timerfd_create(clock, flags | TFD_CLOEXEC));
}

// On Linux, a variadic argument is passed like any other.
int open_file(const char* path, int flags, mode_t mode) noexcept {
  return tame_descriptor(open(path, flags | O_CLOEXEC, (flags & O_CREAT) != 0 ? mode & 0700 : 0));
}

}  // namespace

int tame_descriptor(int descriptor) noexcept {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

void tame_ucx_resources() {
  has_huge_pages = read_kernel_file("/proc/sys/vm/nr_hugepages") != "0" ||
                   read_kernel_file("/proc/sys/vm/nr_overcommit_hugepages") != "0";
  libucs().redirect("shmget", make_segment);
  libucs().redirect("pthread_create", make_thread);
  libucs().redirect("pipe", make_pipe);
  libucs().redirect("epoll_create", make_epoll);
  libuct().redirect("open", open_file);
  libucp().redirect("timerfd_create", make_timer);
  for (const Imports& library : {libucs(), libuct(), libucp()}) {
    library.redirect("socket", make_socket);
    library.redirect("eventfd", make_eventfd);
  }
}

}  // namespace tagline
