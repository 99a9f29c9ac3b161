// Workers stream messages of about 8 MB, each of another length, to rank 0. MPI_Mprobe takes a
// message out of matching as it reports it, so no other receive, not even one in another thread,
// can get it before MPI_Mrecv does.
//
//   mpicc mprobe.c -o mprobe && mpiexec -n 4 ./mprobe
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "allocate.h"

enum { messages_per_worker = 8, longest = 8000000 };

static unsigned char byte_at(int offset, int worker, int tag) {
  return (unsigned char)((offset + 7 * worker + tag) % 251);
}

static void stream(int worker) {
  unsigned char* data = allocate(longest);
  for (int tag = 0; tag < messages_per_worker; ++tag) {
    const int length = longest - 1000 * tag;
    for (int i = 0; i < length; ++i) data[i] = byte_at(i, worker, tag);
    MPI_Send(data, length, MPI_BYTE, 0, tag, MPI_COMM_WORLD);
  }
  free(data);
}

// Takes the next message from any worker, checks it, and returns its length.
static int take_message(MPI_Status* status) {
  MPI_Message message;
  int length;
  MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, status);
  MPI_Get_count(status, MPI_BYTE, &length);

  unsigned char* data = allocate(length);
  MPI_Mrecv(data, length, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  for (int i = 0; i < length; ++i) {
    if (data[i] != byte_at(i, status->MPI_SOURCE, status->MPI_TAG)) {
      fprintf(stderr, "byte %d from rank %d is wrong\n", i, status->MPI_SOURCE);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  free(data);
  return length;
}

static void collect(int size) {
  long long* bytes_from = allocate(size * sizeof *bytes_from);
  for (int worker = 1; worker < size; ++worker) bytes_from[worker] = 0;

  for (int left = (size - 1) * messages_per_worker; left > 0; --left) {
    MPI_Status status;
    const int length = take_message(&status);
    bytes_from[status.MPI_SOURCE] += length;
  }

  for (int worker = 1; worker < size; ++worker) {
    printf("Rank %d streamed %d messages, %lld bytes in all, every byte intact\n", worker,
           messages_per_worker, bytes_from[worker]);
  }
  free(bytes_from);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  if (size < 2) {
    fprintf(stderr, "mprobe needs at least 2 ranks\n");
  } else if (rank == 0) {
    collect(size);
  } else {
    stream(rank);
  }

  MPI_Finalize();
  return size < 2;
}
