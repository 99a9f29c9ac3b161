#include "runtime/base/installation.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <climits>

#include "runtime/base/error.hpp"
#include "runtime/layout.hpp"

namespace tagline {
namespace {

// `folder` is where `configured` is now. Meson leaves that absolute only outside the prefix.
Installation installation_around(fs::path folder, const fs::path& configured) {
  for (auto depth = std::distance(configured.begin(), configured.end()); depth > 0; --depth) {
    folder = folder.parent_path();
  }
  const fs::path prefix = configured.is_absolute() ? TAGLINE_PREFIX : folder;
  return {prefix / TAGLINE_LIBDIR, prefix / TAGLINE_INCLUDEDIR,
          prefix / TAGLINE_BINDIR / "mpiexec"};
}

}  // namespace

const AbiLibrary* abi_library_named(std::string_view soname) {
  const auto* found = std::ranges::find(abi_libraries, soname, &AbiLibrary::soname);
  return found == std::end(abi_libraries) ? nullptr : found;
}

const AbiLibrary& AbiLibrary::c_library() const {
  return companion_of ? *abi_library_named(companion_of) : *this;
}

Installation Installation::of_this_program() {
  const fs::path program = real_path("/proc/self/exe");
  if (program.empty()) fail(ErrorClass::other, "cannot find my own file: is /proc mounted?");
  return installation_around(program.parent_path(), TAGLINE_BINDIR);
}

// The loader's own record of the folder is absolute, even if the working directory has changed.
Installation Installation::of_this_library() {
  Dl_info place{};
  void* library = nullptr;
  char origin[PATH_MAX];
  fs::path folder;
  if (dladdr1(reinterpret_cast<void*>(&installation_around), &place, &library, RTLD_DL_LINKMAP) !=
          0 &&
      dlinfo(library, RTLD_DI_ORIGIN, origin) == 0) {
    folder = real_path(fs::path(origin) / base_name(place.dli_fname)).parent_path();
  }
  if (folder.empty()) {
    fail(ErrorClass::spawn, "cannot find Tagline's own library; start the program with mpiexec");
  }
  const bool is_substitute = std::ranges::any_of(abi_libraries, [&](const AbiLibrary& one) {
    return *one.folder && folder.native().ends_with(one.folder);
  });
  return installation_around(is_substitute ? folder.parent_path().parent_path() : folder,
                             TAGLINE_LIBDIR);
}

}  // namespace tagline
