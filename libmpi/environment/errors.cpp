// Error handlers of communicators, and error codes.
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/process_state.hpp"

using namespace tagline;

namespace {

ErrorClass known_class(int code) {
  const auto error_class = class_of(code);
  if (!error_class) fail(ErrorClass::arg, code, " is not an error code");
  return *error_class;
}

// The classes that no call of Tagline's raises: those of MPI_T, and of the ABI's extensions.
const char* describe_other_class(int code) {
  switch (code) {
#define CODE(constant, meaning) \
  case constant: return #constant ": " meaning;
    CODE(MPI_T_ERR_CANNOT_INIT, "the tool interface cannot be initialized")
    CODE(MPI_T_ERR_NOT_ACCESSIBLE, "the requested function is not accessible now")
    CODE(MPI_T_ERR_NOT_INITIALIZED, "the tool interface is not initialized")
    CODE(MPI_T_ERR_NOT_SUPPORTED, "the requested function is not supported")
    CODE(MPI_T_ERR_MEMORY, "out of memory")
    CODE(MPI_T_ERR_INVALID, "invalid argument or value")
    CODE(MPI_T_ERR_INVALID_INDEX, "invalid index")
    CODE(MPI_T_ERR_INVALID_ITEM, "invalid item of an enumeration")
    CODE(MPI_T_ERR_INVALID_SESSION, "invalid performance session")
    CODE(MPI_T_ERR_INVALID_HANDLE, "invalid handle")
    CODE(MPI_T_ERR_INVALID_NAME, "no variable, event or category has that name")
    CODE(MPI_T_ERR_OUT_OF_HANDLES, "no more handles are available")
    CODE(MPI_T_ERR_OUT_OF_SESSIONS, "no more performance sessions are available")
    CODE(MPI_T_ERR_CVAR_SET_NOT_NOW, "the variable cannot be set now")
    CODE(MPI_T_ERR_CVAR_SET_NEVER, "the variable cannot be set any more")
    CODE(MPI_T_ERR_PVAR_NO_WRITE, "the variable cannot be written or reset")
    CODE(MPI_T_ERR_PVAR_NO_STARTSTOP, "the variable cannot be started or stopped")
    CODE(MPI_T_ERR_PVAR_NO_ATOMIC, "the variable cannot be read and reset in one step")
#ifdef MPI_ERR_REVOKED
    CODE(MPI_ERR_PROC_FAILED, "a process has failed")
    CODE(MPI_ERR_PROC_FAILED_PENDING, "a possible sender has failed")
    CODE(MPI_ERR_REVOKED, "the communicator was revoked")
#endif
#undef CODE
    default: return nullptr;
  }
}

int class_of_code(int code) {
  if (const UserErrors::Code* added = process_state().user_errors.find(code))
    return added->error_class;
  return describe_other_class(code) ? code : code_of(known_class(code));
}

std::string string_of_code(int code) {
  if (const UserErrors::Code* added = process_state().user_errors.find(code))
    return added->string.value_or("");
  if (const char* words = describe_other_class(code)) return words;
  return describe(known_class(code));
}

}  // namespace

int PMPI_Comm_create_errhandler(MPI_Comm_errhandler_function* comm_errhandler_fn,
                                MPI_Errhandler* errhandler) {
  return create_error_handler<Comm>(fn::Comm_create_errhandler, comm_errhandler_fn, errhandler);
}

int PMPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
  return set_error_handler<Comm>(fn::Comm_set_errhandler, comm, errhandler);
}

int PMPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler* errhandler) {
  return get_error_handler<Comm>(fn::Comm_get_errhandler, comm, errhandler);
}

int PMPI_Comm_call_errhandler(MPI_Comm comm, int errorcode) {
  return call_error_handler<Comm>(fn::Comm_call_errhandler, comm, errorcode);
}

int PMPI_Errhandler_free(MPI_Errhandler* errhandler) {
  return guarded_at_any_time(fn::Errhandler_free, [&] {
    Handles<ErrorHandler>::withdraw(Handles<ErrorHandler>::get(arg::out(errhandler, "errhandler")));
    *errhandler = MPI_ERRHANDLER_NULL;
  });
}

int PMPI_Error_class(int errorcode, int* errorclass) {
  return guarded_at_any_time(
      fn::Error_class, [&] { arg::out(errorclass, "errorclass") = class_of_code(errorcode); });
}

int PMPI_Error_string(int errorcode, char* string, int* resultlen) {
  return guarded_at_any_time(fn::Error_string, [&] {
    const std::string words = string_of_code(errorcode);
    arg::out(resultlen, "resultlen") =
        write_string(words, arg::not_null(string, "string"), MPI_MAX_ERROR_STRING);
  });
}

int PMPI_Add_error_class(int* errorclass) {
  return guarded_at_any_time(fn::Add_error_class, [&] {
    int& result = arg::out(errorclass, "errorclass");
    result = process_state().user_errors.add_class();
  });
}

int PMPI_Add_error_code(int errorclass, int* errorcode) {
  return guarded_at_any_time(fn::Add_error_code, [&] {
    int& result = arg::out(errorcode, "errorcode");
    result = process_state().user_errors.add_code(errorclass);
  });
}

int PMPI_Add_error_string(int errorcode, const char* string) {
  return guarded_at_any_time(fn::Add_error_string, [&] {
    process_state().user_errors.add_string(errorcode, arg::not_null(string, "string"));
  });
}

int PMPI_Remove_error_class(int errorclass) {
  return guarded_at_any_time(fn::Remove_error_class,
                             [&] { process_state().user_errors.remove_class(errorclass); });
}

int PMPI_Remove_error_code(int errorcode) {
  return guarded_at_any_time(fn::Remove_error_code,
                             [&] { process_state().user_errors.remove_code(errorcode); });
}

int PMPI_Remove_error_string(int errorcode) {
  return guarded_at_any_time(fn::Remove_error_string,
                             [&] { process_state().user_errors.remove_string(errorcode); });
}

PROFILING_ALIASES(environment_errors);
