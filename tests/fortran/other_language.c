// The C side of callbacks.F90.
#include <mpi.h>
#include <stdint.h>

int size_in_c(MPI_Fint comm) {
  int size = 0;
  MPI_Comm_size(MPI_Comm_f2c(comm), &size);
  return size;
}

MPI_Fint receive_in_c(int* cell, MPI_Fint comm) {
  MPI_Request request;
  MPI_Irecv(cell, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_Comm_f2c(comm), &request);
  return MPI_Request_c2f(request);
}

int tag_in_c(MPI_Fint* status) {
  if (status == MPI_F_STATUS_IGNORE) return -1;
  MPI_Status converted;
  MPI_Status_f2c(status, &converted);
  return converted.MPI_TAG;
}

int keyval_from_c(void) {
  int keyval = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keyval, 0);
  return keyval;
}

intptr_t set_in_c(MPI_Fint comm, int keyval) {
  static int target;
  MPI_Comm_set_attr(MPI_Comm_f2c(comm), keyval, &target);
  return (intptr_t)&target;
}

intptr_t get_in_c(MPI_Fint comm, int keyval, int bytes) {
  void* value = 0;
  int is_set = 0;
  MPI_Comm_get_attr(MPI_Comm_f2c(comm), keyval, &value, &is_set);
  if (!is_set) return 0;
  return bytes == sizeof(int) ? *(int*)value : *(MPI_Aint*)value;
}
