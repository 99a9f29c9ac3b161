// Where Tagline's files are. All is found from the running program, so a prefix can be moved.
#pragma once

#include <span>
#include <string>

namespace tagline::launcher {

// One file name under which programs ask for an MPI library.
struct AbiLibrary {
  const char* abi;  // As --abi spells it.
  const char* soname;
  const char* folder;  // Below the library directory.
};

std::span<const AbiLibrary> abi_libraries();

struct Installation {
  static Installation of_this_program();

  std::string folder_of(const AbiLibrary& library) const {
    return library_directory + library.folder;
  }
  std::string path_of(const AbiLibrary& library) const {
    return folder_of(library) + "/" + library.soname;
  }
  std::string audit_module() const { return library_directory + "/tagline/audit.so"; }

  std::string library_directory;
  std::string include_directory;
};

bool exists(const std::string& path);
// The absolute path with no symbolic link in it; empty if there is no such file.
std::string real_path(const std::string& path);

}  // namespace tagline::launcher
