/* FFTW transforms an array of ones, which leaves their number in the first element. */
#include <fftw3-mpi.h>

int main(int argc, char** argv) {
  ptrdiff_t rows = 0;
  ptrdiff_t first = 0;
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  fftw_complex* a = fftw_alloc_complex(fftw_mpi_local_size_2d(8, 8, MPI_COMM_WORLD, &rows, &first));
  fftw_plan plan = fftw_mpi_plan_dft_2d(8, 8, a, a, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_ESTIMATE);
  for (int i = 0; i < rows * 8; ++i) {
    a[i][0] = 1;
    a[i][1] = 0;
  }
  fftw_execute(plan);
  if (first == 0 && rows > 0) printf("transformed: %g\n", a[0][0]);
  return MPI_Finalize();
}
