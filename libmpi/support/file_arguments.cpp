#include "libmpi/support/file_arguments.hpp"

#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/process_state.hpp"

namespace tagline {

ErrorTarget& null_file() {
  Ref<ErrorTarget>& target = process_state().null_file;
  if (!target) {
    target = make<ErrorTarget>();
    target->error_handler = &Handles<ErrorHandler>::get(MPI_ERRORS_RETURN);
  }
  return *target;
}

io::File& open_file(Call& call, MPI_File handle) {
  io::File& file = Handles<io::File>::get(handle);
  // The handler of a failed MPI_File_close is given such a handle.
  if (!file.is_open()) fail(ErrorClass::file, "the file has been closed");
  call.raise_on(&file);
  if (observe::is_on) observe::use(file);
  return file;
}

int guarded_file(const MpiFunction& function, MPI_File handle, FunctionRef<void(io::File&)> body) {
  return guarded_null_file(function, [&](Call& call) { body(open_file(call, handle)); });
}

int guarded_null_file(const MpiFunction& function, FunctionRef<void(Call&)> body) {
  return guarded(function, [&](Call& call) {
    call.raise_on(&null_file());
    body(call);
  });
}

}  // namespace tagline
