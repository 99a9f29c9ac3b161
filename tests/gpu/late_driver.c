// Loads the driver long after MPI_Init, between other libraries that come and go, and prints what
// the library says of CUDA. Usage: late_driver DRIVER OTHER_LIBRARY
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "not true: %s\n", what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// So many that MPI_Send takes its fast path.
static void pass_numbers(int rank, int* number) {
  for (int i = 0; i < 2000; ++i) {
    if (rank == 0) MPI_Send(number, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(number, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int number = rank == 0 ? 42 : 0;
  const int could_before = MPIX_Query_cuda_support();
  pass_numbers(rank, &number);
  void* other = dlopen(argv[2], RTLD_NOW);
  pass_numbers(rank, &number);
  require(other && dlclose(other) == 0 && !dlopen(argv[2], RTLD_NOW | RTLD_NOLOAD),
          "the other library has come and gone");
  require(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "MPI has not loaded the driver");
  pass_numbers(rank, &number);

  void* driver = dlopen(argv[1], RTLD_NOW);
  int (*init)(unsigned);
  int (*retain)(void**, int);
  int (*set_current)(void*);
  int (*allocate)(int**, size_t);
  int (*release)(int*);
  int (*copy)(void*, const void*, size_t);
  *(void**)&init = dlsym(driver, "cuInit");
  *(void**)&retain = dlsym(driver, "cuDevicePrimaryCtxRetain");
  *(void**)&set_current = dlsym(driver, "cuCtxSetCurrent");
  *(void**)&allocate = dlsym(driver, "cuMemAlloc_v2");
  *(void**)&release = dlsym(driver, "cuMemFree_v2");
  *(void**)&copy = dlsym(driver, "cuMemcpy");
  if (rank == 1)
    MPI_Sendrecv_replace(&number, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  void* context = NULL;
  int* on_device = NULL;
  number = rank == 0 ? 7 : 0;
  require(!init(0) && !retain(&context, 0) && !set_current(context) &&
              !allocate(&on_device, sizeof number) && !copy(on_device, &number, sizeof number),
          "the driver works");
  pass_numbers(rank, on_device);
  require(!copy(&number, on_device, sizeof number) && !release(on_device), "the driver works");
  printf("before %d, after %d, got %d\n", could_before, MPIX_Query_cuda_support(), number);
  MPI_Finalize();
  return 0;
}
