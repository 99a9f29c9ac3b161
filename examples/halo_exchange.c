// Each rank owns a tile of a grid that wraps around, and fetches its neighbours' edges into a halo.
// Subarray types name the rows and columns in place, so the program copies nothing itself.
//
//   mpicc halo_exchange.c -o halo_exchange && mpiexec -n 4 ./halo_exchange
#include <mpi.h>
#include <stdio.h>

enum { inner = 64, side = inner + 2 };

static double tile[side][side];

static MPI_Datatype part_of_tile(int row, int column, int rows, int columns) {
  const int sizes[] = {side, side}, subsizes[] = {rows, columns}, starts[] = {row, column};
  MPI_Datatype type;
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

static MPI_Datatype row_at(int row) { return part_of_tile(row, 1, 1, inner); }
static MPI_Datatype column_at(int column) { return part_of_tile(1, column, inner, 1); }

// A solver would make the types once, and use them in every step.
static void shift(MPI_Datatype edge, int to, MPI_Datatype halo, int from) {
  MPI_Sendrecv(tile, 1, edge, to, 0, tile, 1, halo, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&edge);
  MPI_Type_free(&halo);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  // The tiles form the squarest rectangle that they can.
  int across = 1;
  for (int divisor = 1; divisor * divisor <= size; ++divisor) {
    if (size % divisor == 0) across = size / divisor;
  }
  const int row_start = rank - rank % across;
  const int west = row_start + (rank + across - 1) % across, east = row_start + (rank + 1) % across;
  const int north = (rank + size - across) % size, south = (rank + across) % size;

  for (int i = 1; i <= inner; ++i) {
    for (int j = 1; j <= inner; ++j) tile[i][j] = rank;
  }
  shift(row_at(1), north, row_at(inner + 1), south);
  shift(row_at(inner), south, row_at(0), north);
  shift(column_at(1), west, column_at(inner + 1), east);
  shift(column_at(inner), east, column_at(0), west);

  double above = 0, below = 0, left = 0, right = 0;
  for (int i = 1; i <= inner; ++i) {
    above += tile[0][i] / inner;
    below += tile[inner + 1][i] / inner;
    left += tile[i][0] / inner;
    right += tile[i][inner + 1] / inner;
  }
  printf("Rank %d has %g above, %g below, %g to the left and %g to the right\n", rank, above, below,
         left, right);

  MPI_Finalize();
  return 0;
}
