// Handles and statuses as Fortran sees them. Those of windows and files are with their topics.
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/handle_numbers.hpp"

using namespace tagline;

HANDLE_CONVERSIONS(MPI_Comm, MPI_Comm);
HANDLE_CONVERSIONS(MPI_Errhandler, MPI_Errhandler);
HANDLE_CONVERSIONS(MPI_Group, MPI_Group);
HANDLE_CONVERSIONS(MPI_Info, MPI_Info);
HANDLE_CONVERSIONS(MPI_Message, MPI_Message);
HANDLE_CONVERSIONS(MPI_Op, MPI_Op);
HANDLE_CONVERSIONS(MPI_Request, MPI_Request);
HANDLE_CONVERSIONS(MPI_Session, MPI_Session);
HANDLE_CONVERSIONS(MPI_Type, MPI_Datatype);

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

int convert_status(const char* call, const void* from, void* to) {
  return guarded_at_any_time(call, [&] {
    require_real_status(from);
    require_real_status(to);
    std::memmove(to, from, sizeof(MPI_Status));
  });
}

}  // namespace

int PMPI_Status_c2f(const MPI_Status* c_status, MPI_Fint* f_status) {
  return convert_status("MPI_Status_c2f", c_status, f_status);
}
PROFILING_ALIAS(MPI_Status_c2f);

int PMPI_Status_f2c(const MPI_Fint* f_status, MPI_Status* c_status) {
  return convert_status("MPI_Status_f2c", f_status, c_status);
}
PROFILING_ALIAS(MPI_Status_f2c);

int PMPI_Status_c2f08(const MPI_Status* c_status, MPI_F08_status* f08_status) {
  return convert_status("MPI_Status_c2f08", c_status, f08_status);
}
PROFILING_ALIAS(MPI_Status_c2f08);

int PMPI_Status_f082c(const MPI_F08_status* f08_status, MPI_Status* c_status) {
  return convert_status("MPI_Status_f082c", f08_status, c_status);
}
PROFILING_ALIAS(MPI_Status_f082c);

int PMPI_Status_f2f08(const MPI_Fint* f_status, MPI_F08_status* f08_status) {
  return convert_status("MPI_Status_f2f08", f_status, f08_status);
}
PROFILING_ALIAS(MPI_Status_f2f08);

int PMPI_Status_f082f(const MPI_F08_status* f08_status, MPI_Fint* f_status) {
  return convert_status("MPI_Status_f082f", f08_status, f_status);
}
PROFILING_ALIAS(MPI_Status_f082f);
