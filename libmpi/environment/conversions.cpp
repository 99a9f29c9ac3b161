// Handles and statuses as Fortran sees them.
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "libmpi/support/handle_numbers.hpp"

using namespace tagline;

// HANDLE_CONVERSIONS(MPI_Type, MPI_Datatype) defines MPI_Type_c2f, _f2c, _toint and _fromint.
#define HANDLE_CONVERSIONS(prefix, Handle)                                               \
  MPI_Fint P##prefix##_c2f(Handle handle) { return number_of_handle(handle); }           \
  Handle P##prefix##_f2c(MPI_Fint number) { return handle_with_number<Handle>(number); } \
  int P##prefix##_toint(Handle handle) { return number_of_handle(handle); }              \
  Handle P##prefix##_fromint(int number) { return handle_with_number<Handle>(number); }

HANDLE_CONVERSIONS(MPI_Comm, MPI_Comm)
HANDLE_CONVERSIONS(MPI_Errhandler, MPI_Errhandler)
HANDLE_CONVERSIONS(MPI_File, MPI_File)
HANDLE_CONVERSIONS(MPI_Group, MPI_Group)
HANDLE_CONVERSIONS(MPI_Info, MPI_Info)
HANDLE_CONVERSIONS(MPI_Message, MPI_Message)
HANDLE_CONVERSIONS(MPI_Op, MPI_Op)
HANDLE_CONVERSIONS(MPI_Request, MPI_Request)
HANDLE_CONVERSIONS(MPI_Session, MPI_Session)
HANDLE_CONVERSIONS(MPI_Type, MPI_Datatype)
HANDLE_CONVERSIONS(MPI_Win, MPI_Win)

namespace {

// In every ABI the three forms of a status have the same bytes.
static_assert(sizeof(MPI_Status) == sizeof(MPI_F08_status));
static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint));

void require_real_status(const void* status) {
  for (const void* ignored : std::initializer_list<const void*>{
           nullptr, MPI_STATUS_IGNORE, MPI_F_STATUS_IGNORE, MPI_F_STATUSES_IGNORE,
           MPI_F08_STATUS_IGNORE, MPI_F08_STATUSES_IGNORE}) {
    if (status == ignored) fail(ErrorClass::arg, "a status is null or MPI_STATUS_IGNORE");
  }
}

int convert_status(const MpiFunction& call, const void* from, void* to) {
  return guarded_at_any_time(call, [&] {
    require_real_status(from);
    require_real_status(to);
    std::memmove(to, from, sizeof(MPI_Status));
  });
}

}  // namespace

int PMPI_Status_c2f(const MPI_Status* c_status, MPI_Fint* f_status) {
  return convert_status(fn::Status_c2f, c_status, f_status);
}

int PMPI_Status_f2c(const MPI_Fint* f_status, MPI_Status* c_status) {
  return convert_status(fn::Status_f2c, f_status, c_status);
}

int PMPI_Status_c2f08(const MPI_Status* c_status, MPI_F08_status* f08_status) {
  return convert_status(fn::Status_c2f08, c_status, f08_status);
}

int PMPI_Status_f082c(const MPI_F08_status* f08_status, MPI_Status* c_status) {
  return convert_status(fn::Status_f082c, f08_status, c_status);
}

int PMPI_Status_f2f08(const MPI_Fint* f_status, MPI_F08_status* f08_status) {
  return convert_status(fn::Status_f2f08, f_status, f08_status);
}

int PMPI_Status_f082f(const MPI_F08_status* f08_status, MPI_Fint* f_status) {
  return convert_status(fn::Status_f082f, f08_status, f_status);
}

PROFILING_ALIASES(environment_conversions);
