/* Each rank writes its number into one HDF5 dataset, collectively, and then reads them all. */
#include <hdf5.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const hsize_t all = size;
  const hsize_t own = rank;
  const hsize_t one = 1;

  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
  const hid_t file = H5Fcreate("ranks.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const hid_t space = H5Screate_simple(1, &all, NULL);
  const hid_t set =
      H5Dcreate2(file, "ranks", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
  H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
  H5Sselect_hyperslab(space, H5S_SELECT_SET, &own, NULL, &one, NULL);
  H5Dwrite(set, H5T_NATIVE_INT, H5Screate_simple(1, &one, NULL), space, transfer, &rank);
  H5Fflush(file, H5F_SCOPE_GLOBAL);

  int ranks[3] = {-1, -1, -1};
  if (size == 3) H5Dread(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, transfer, ranks);
  if (rank == 0) printf("read: %d %d %d\n", ranks[0], ranks[1], ranks[2]);
  H5Dclose(set);
  H5Fclose(file);
  return MPI_Finalize();
}
