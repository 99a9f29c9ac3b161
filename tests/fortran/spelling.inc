! How one source is written for all three interfaces.
#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#define NUMBER(handle) handle%MPI_VAL
#define STATUS(name) type(MPI_Status) :: name
#define STATUSES(name, length) type(MPI_Status) :: name(length)
#define FIELD(status, name) status%name
#define FIELD_AT(statuses, i, name) statuses(i)%name
#else
#define HANDLE(kind) integer
#define NUMBER(handle) handle
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define STATUSES(name, length) integer :: name(MPI_STATUS_SIZE, length)
#define FIELD(status, name) status(name)
#define FIELD_AT(statuses, i, name) statuses(name, i)
#endif
