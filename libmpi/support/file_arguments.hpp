// File handles, and the frame of the calls that take one.
#pragma once

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/io/file.hpp"

namespace tagline {

template <>
struct HandleTraits<io::File> {
  using Handle = MPI_File;
  static constexpr HandleKind kind = HandleKind::file;
  static constexpr ErrorClass error_class = ErrorClass::file;
  static constexpr const char* noun = "file";
  static Handle null() { return MPI_FILE_NULL; }
};

// Section 14.7: errors that belong to no open file are raised on MPI_FILE_NULL, whose handler new
// files inherit. It starts as MPI_ERRORS_RETURN.
ErrorTarget& null_file();

// From here on, errors are raised on the file.
io::File& open_file(Call& call, MPI_File handle);

int guarded_file(const MpiFunction& function, MPI_File handle, FunctionRef<void(io::File&)> body);
int guarded_null_file(const MpiFunction& function, FunctionRef<void(Call&)> body);

}  // namespace tagline
