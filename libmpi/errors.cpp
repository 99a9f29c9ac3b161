// Error handlers of communicators, and error codes.
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/error_handlers.hpp"

using namespace tagline;

namespace {

ErrorClass known_class(int code) {
  const auto error_class = class_of(code);
  if (!error_class) fail(ErrorClass::arg, code, " is not an error code");
  return *error_class;
}

}  // namespace

int PMPI_Comm_create_errhandler(MPI_Comm_errhandler_function* comm_errhandler_fn,
                                MPI_Errhandler* errhandler) {
  return create_error_handler<Comm>("MPI_Comm_create_errhandler", comm_errhandler_fn, errhandler);
}
PROFILING_ALIAS(MPI_Comm_create_errhandler);

int PMPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
  return set_error_handler<Comm>("MPI_Comm_set_errhandler", comm, errhandler);
}
PROFILING_ALIAS(MPI_Comm_set_errhandler);

int PMPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler* errhandler) {
  return get_error_handler<Comm>("MPI_Comm_get_errhandler", comm, errhandler);
}
PROFILING_ALIAS(MPI_Comm_get_errhandler);

int PMPI_Comm_call_errhandler(MPI_Comm comm, int errorcode) {
  return call_error_handler<Comm>("MPI_Comm_call_errhandler", comm, errorcode);
}
PROFILING_ALIAS(MPI_Comm_call_errhandler);

int PMPI_Errhandler_free(MPI_Errhandler* errhandler) {
  return guarded_at_any_time("MPI_Errhandler_free", [&] {
    Handles<ErrorHandler>::withdraw(Handles<ErrorHandler>::get(arg::out(errhandler, "errhandler")));
    *errhandler = MPI_ERRHANDLER_NULL;
  });
}
PROFILING_ALIAS(MPI_Errhandler_free);

int PMPI_Error_class(int errorcode, int* errorclass) {
  return guarded_at_any_time("MPI_Error_class", [&] {
    arg::out(errorclass, "errorclass") = code_of(known_class(errorcode));
  });
}
PROFILING_ALIAS(MPI_Error_class);

int PMPI_Error_string(int errorcode, char* string, int* resultlen) {
  return guarded_at_any_time("MPI_Error_string", [&] {
    arg::out(resultlen, "resultlen") = write_string(
        describe(known_class(errorcode)), arg::not_null(string, "string"), MPI_MAX_ERROR_STRING);
  });
}
PROFILING_ALIAS(MPI_Error_string);
