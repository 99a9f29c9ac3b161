// Where Tagline's files are. All is found from the running code, so a prefix can be moved.
#pragma once

#include "runtime/base/path.hpp"

namespace tagline {

// One file name under which programs ask for an MPI library.
struct AbiLibrary {
  // The library that has the code: this one, or the one whose companion it is.
  const AbiLibrary& c_library() const;

  const char* abi;  // As --abi spells it.
  const char* soname;
  const char* folder;                  // Below the library directory.
  const char* companion_of = nullptr;  // For a Fortran library, the soname of the C one.
};

inline constexpr AbiLibrary abi_libraries[] = {
    {"standard", "libmpi_abi.so.1", ""},
    {"mpich", "libmpi.so.12", "/tagline/mpich"},
    {"mpich", "libmpich.so.12", "/tagline/mpich"},
    {"openmpi", "libmpi.so.40", "/tagline/openmpi"},
    {"mpich", "libmpifort.so.12", "/tagline/mpich", "libmpi.so.12"},
    {"mpich", "libmpichfort.so.12", "/tagline/mpich", "libmpich.so.12"},
    {"openmpi", "libmpi_mpifh.so.40", "/tagline/openmpi", "libmpi.so.40"},
    {"openmpi", "libmpi_usempi_ignore_tkr.so.40", "/tagline/openmpi", "libmpi.so.40"},
    {"openmpi", "libmpi_usempif08.so.40", "/tagline/openmpi", "libmpi.so.40"},
};

// Null if no ABI has that soname.
const AbiLibrary* abi_library_named(std::string_view soname);

struct Installation {
  // For mpiexec and the wrappers, and for the libraries. Both throw an Error.
  static Installation of_this_program();
  static Installation of_this_library();

  std::string folder_of(const AbiLibrary& library) const {
    return library_directory + library.folder;
  }
  std::string path_of(const AbiLibrary& library) const {
    return folder_of(library) + "/" + library.soname;
  }
  std::string audit_module() const { return library_directory + "/tagline/audit.so"; }
  std::string bookmark() const { return library_directory + "/tagline/bookmark.so"; }

  std::string library_directory;
  std::string include_directory;
  std::string mpiexec;
};

}  // namespace tagline
