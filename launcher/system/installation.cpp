#include "launcher/system/installation.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "launcher/system/failure.hpp"
#include "launcher/system/words.hpp"
#include "runtime/layout.hpp"

namespace tagline::launcher {
namespace {

constexpr AbiLibrary libraries[] = {
    {"standard", "libmpi_abi.so.1", ""},
    {"mpich", "libmpi.so.12", "/tagline/mpich"},
    {"mpich", "libmpich.so.12", "/tagline/mpich"},
    {"openmpi", "libmpi.so.40", "/tagline/openmpi"},
};

// Meson leaves a directory absolute only if it lies outside the prefix.
std::string below(const std::string& prefix, const std::string& directory) {
  return directory.starts_with('/') ? directory : text(prefix, "/", directory);
}

}  // namespace

std::span<const AbiLibrary> abi_libraries() { return libraries; }

Installation Installation::of_this_program() {
  const std::string program = real_path("/proc/self/exe");
  if (program.empty()) throw Failure(status::failed, "cannot find my own file: is /proc mounted?");
  std::string prefix = directory_name(program);
  const std::string_view programs = TAGLINE_BINDIR;
  if (programs.starts_with('/')) {
    prefix = TAGLINE_PREFIX;
  } else {
    for (auto depth = split(programs, '/').size(); depth > 0; --depth) {
      prefix = directory_name(prefix);
    }
  }
  return {below(prefix, TAGLINE_LIBDIR), below(prefix, TAGLINE_INCLUDEDIR)};
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string real_path(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? resolved : "";
}

}  // namespace tagline::launcher
