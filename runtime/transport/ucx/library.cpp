#include "runtime/transport/ucx/library.hpp"

#include <unistd.h>
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_DISABLE_ERROR_REPORTING
#define VALGRIND_ENABLE_ERROR_REPORTING
#endif

#include <cerrno>
#include <utility>

#include "runtime/base/advice.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/loaded_object.hpp"
#include "runtime/base/log.hpp"
#include "runtime/config.hpp"
#include "runtime/transport/ucx/shortage.hpp"

namespace tagline {
namespace {

constexpr const char* soname = "libucp.so.0";

// Two versions of UCX must not mix in one process. So one that is already loaded wins, and the
// system's is sought by name: a conda process then gets all of conda's or none. A UCX in a folder
// of its own finds its other libraries by itself.
SharedLibrary open_library() {
  constexpr std::string_view folder = TAGLINE_UCX_LIBDIR;
  SharedLibrary library;
  library.try_load(soname, RTLD_NOLOAD);
  if (!folder.starts_with("/usr/lib") && !folder.starts_with("/lib")) {
    const std::string path = text(folder, "/", soname);
    VALGRIND_DISABLE_ERROR_REPORTING;  // It wrongly reports the loader's reading of $ORIGIN.
    library.try_load(path.c_str());
    VALGRIND_ENABLE_ERROR_REPORTING;
    if (!library.handle && access(path.c_str(), F_OK) != 0 && errno == ENOENT)
      log_line(text(path, " is gone; trying the system's UCX until Tagline is installed again"));
  }
  if (library.try_load(soname).handle) return library;
  fail(ErrorClass::other, "cannot load UCX (built against ", TAGLINE_UCX_VERSION, " in ", folder,
       "): ", dlerror(), address_space_advice());
}

}  // namespace

bool is_ucx_loaded() { return SharedLibrary().try_load(soname, RTLD_NOLOAD).handle != nullptr; }

std::string load_ucx() {
  ucx = {open_library()};
  if (ucx.missing)
    fail(ErrorClass::other, "UCX lacks ", ucx.missing, "; version 1.13 or newer is needed");
  const auto library = LoadedObject::holding(reinterpret_cast<void*>(ucx.ucp_cleanup));
  return library ? library->path() : soname;
}

void check_ucx(ucs_status_t status, const char* action) {
  if (status == UCS_OK) return;
  const std::string shortage = take_shortage();
  const std::string complaint = take_complaint();
  // A dying peer loses its segments and sockets before the launcher learns of its death. The
  // launcher should speak first, for it has the cause and the exit status.
  const bool may_be_death =
      status == UCS_ERR_SHMEM_SEGMENT || complaint.find("Connection re") != std::string::npos;
  static bool has_waited = false;  // Of the process, since a failed start leaves no engine.
  if (may_be_death && shortage.empty() && !std::exchange(has_waited, true)) sleep(3);
  fail(status == UCS_ERR_NO_MEMORY ? ErrorClass::no_mem : ErrorClass::other, "UCX could not ",
       action, ": ",
       !shortage.empty()             ? shortage
       : status == UCS_ERR_NO_MEMORY ? MemoryShortage().message()
                                     : ucx.ucs_status_string(status) + complaint);
}

}  // namespace tagline
