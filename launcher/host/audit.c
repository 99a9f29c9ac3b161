// An rtld-audit(7) module that sends requests for an MPI library to Tagline's, whatever DT_RPATH
// says. It serves programs whose files do not show which MPI they will load, such as Python.
// It is loaded into every process of such a job, so it uses no other library, not even libc.
#include <link.h>
#include <linux/limits.h>
#include <stdbool.h>

#include "launcher/host/soname.h"

// Absolute paths, each ended by a NUL, and an empty one after the last. It is a copy, because some
// programs overwrite their environment.
static char libraries[9 * PATH_MAX];

// What follows the prefix, or null if the text does not start with it.
static const char* after(const char* text, const char* prefix) {
  for (; *prefix; ++prefix, ++text) {
    if (*text != *prefix) return 0;
  }
  return text;
}

// glibc passes the arguments of main to constructors too.
__attribute__((constructor)) static void read_libraries(int count, char** arguments,
                                                        char** environment) {
  (void)count;
  (void)arguments;
  for (; environment && *environment; ++environment) {
    const char* list = after(*environment, "TAGLINE_JOB_LIBRARIES=");
    for (unsigned i = 0; list && list[i] && i < sizeof libraries - 2; ++i) {
      if (list[i] != ':') libraries[i] = list[i];
    }
  }
}

unsigned la_version(unsigned version) { return version < LAV_CURRENT ? version : LAV_CURRENT; }

static char* next_library(char* library) { return (char*)after(library, library) + 1; }

// Tagline's library of that name, or null. The name may go on with the rest of a version.
static char* library_named(const char* name) {
  for (char* library = libraries; *library; library = next_library(library)) {
    const char* rest = after(name, file_name(library));
    if (rest && (!*rest || *rest == '.')) return library;
  }
  return 0;
}

// For a name such as libmpi.so, which may be that of any ABI.
static bool is_version_of(const char* library, const char* name) {
  const char* version = after(file_name(library), name);
  return version && after(version, ".") && !after(version, ".so");
}

static char* any_version_of(const char* name) {
  char* found = 0;
  for (char* library = libraries; *library; library = next_library(library)) {
    if (is_version_of(library, name)) found = library;
  }
  return found;
}

// Whether one of Tagline's libraries has that path, with a version after it.
static bool is_own_link(const char* path) {
  for (char* library = libraries; *library; library = next_library(library)) {
    if (after(library, path)) return true;
  }
  return false;
}

// `name` is first what the program asks for, and then each path that the loader is about to try.
// A link or a copy is known by the soname inside. So libmpi.so gets the ABI that is already in use,
// or else that of the library which it would have been, or else any.
char* la_objsearch(const char* name, uintptr_t* cookie, unsigned flag) {
  static char* in_use;
  (void)cookie;
  const char* file = file_name(name);
  if (!after(file, "libmpi")) return (char*)name;
  if (flag == LA_SER_LIBPATH && is_own_link(name)) return "";

  char soname[40];
  char* own = flag == LA_SER_ORIG ? library_named(file) : 0;
  if (!own && file == name && in_use && is_version_of(in_use, name)) own = in_use;
  if (!own && file != name && read_soname(name, soname, sizeof soname)) {
    own = library_named(soname);
  } else if (!own && flag == LA_SER_DEFAULT) {
    own = any_version_of(file);
  }
  if (own && is_version_of(own, "libmpi.so")) in_use = own;
  return own ? own : (char*)name;
}
