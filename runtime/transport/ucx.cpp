#include "runtime/transport/ucx.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <utility>

#include "runtime/base/advice.hpp"
#include "runtime/base/error.hpp"
#include "runtime/config.hpp"
#include "runtime/transport/shortage.hpp"

namespace tagline {
namespace {

constexpr const char* soname = "libucp.so.0";
constexpr int load_flags = RTLD_LAZY | RTLD_NODELETE;

// Two versions of UCX must not mix in one process. So one that is already loaded wins, and the
// system's is sought by name: a conda process then gets all of conda's or none. A UCX in a folder
// of its own finds its other libraries by itself.
void* open_library() {
  if (void* loaded = dlopen(soname, load_flags | RTLD_NOLOAD)) return loaded;
  constexpr std::string_view folder = TAGLINE_UCX_LIBDIR;
  if (!folder.starts_with("/usr/lib") && !folder.starts_with("/lib")) {
    if (void* own = dlopen(text(folder, "/", soname).c_str(), load_flags)) return own;
  }
  if (void* found = dlopen(soname, load_flags)) return found;
  fail(ErrorClass::other, "cannot load UCX (built against ", TAGLINE_UCX_VERSION, " in ", folder,
       "): ", dlerror(), address_space_advice());
}

template <class Function>
void resolve(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (!function) fail(ErrorClass::other, "UCX lacks ", name, "; version 1.13 or newer is needed");
}

}  // namespace

bool is_ucx_loaded() { return dlopen(soname, load_flags | RTLD_NOLOAD) != nullptr; }

std::string load_ucx() {
  void* library = open_library();
#define TAGLINE_UCX_RESOLVE(name) resolve(library, #name, ucx.name);
  TAGLINE_UCX_SYMBOLS(TAGLINE_UCX_RESOLVE)
#undef TAGLINE_UCX_RESOLVE
  Dl_info origin{};
  dladdr(reinterpret_cast<void*>(ucx.ucp_cleanup), &origin);
  return origin.dli_fname ? origin.dli_fname : soname;
}

void check_ucx(ucs_status_t status, const char* action) {
  if (status == UCS_OK) return;
  const std::string shortage = take_shortage();
  const std::string complaint = take_complaint();
  // A dying peer loses its segments and sockets before the launcher learns of its death. The
  // launcher should speak first, for it has the cause and the exit status.
  const bool may_be_death =
      status == UCS_ERR_SHMEM_SEGMENT || complaint.find("Connection re") != std::string::npos;
  static bool has_waited = false;
  if (may_be_death && shortage.empty() && !std::exchange(has_waited, true)) sleep(3);
  fail(status == UCS_ERR_NO_MEMORY ? ErrorClass::no_mem : ErrorClass::other, "UCX could not ",
       action, ": ",
       !shortage.empty()             ? shortage
       : status == UCS_ERR_NO_MEMORY ? MemoryShortage().message()
                                     : ucx.ucs_status_string(status) + complaint);
}

}  // namespace tagline
