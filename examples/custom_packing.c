// A linked list, which no type map describes, travels as one message. The callbacks of a custom
// datatype walk it, and pack it straight into the transport's buffers.
//
//   mpicc custom_packing.c -o custom_packing && mpiexec -n 2 ./custom_packing
#include <mpi-ext.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
  double value;
  struct node* next;
};

// The buffer of a send or receive is the address of the list's head, and the count is its length.
// The state is the link that the walk has reached, which is enough because the type is `inorder`.
struct walk {
  struct node** link;
};

static int start_walk(void* context, const void* head, MPI_Count length, void** state) {
  (void)context, (void)length;
  struct walk* walk = malloc(sizeof *walk);
  if (!walk) return MPI_ERR_NO_MEM;
  walk->link = (struct node**)head;
  *state = walk;
  return MPI_SUCCESS;
}

static int end_walk(void* state) {
  free(state);
  return MPI_SUCCESS;
}

static int measure(void* state, const void* head, MPI_Count length, MPI_Count* bytes) {
  (void)state, (void)head;
  *bytes = length * (MPI_Count)sizeof(double);
  return MPI_SUCCESS;
}

// It packs whole values only, so unpack_nodes gets whole values too.
static int pack_nodes(void* state, const void* head, MPI_Count length, MPI_Count offset, void* out,
                      MPI_Count room, MPI_Count* used) {
  (void)head, (void)length, (void)offset;
  struct walk* walk = state;
  for (*used = 0; room - *used >= (MPI_Count)sizeof(double); *used += sizeof(double)) {
    memcpy((char*)out + *used, &(*walk->link)->value, sizeof(double));
    walk->link = &(*walk->link)->next;
  }
  return MPI_SUCCESS;
}

static int append(struct walk* walk, const void* value) {
  struct node* node = calloc(1, sizeof *node);
  if (!node) return MPI_ERR_NO_MEM;
  memcpy(&node->value, value, sizeof(double));
  *walk->link = node;
  walk->link = &node->next;
  return MPI_SUCCESS;
}

static int unpack_nodes(void* state, void* head, MPI_Count length, MPI_Count offset, const void* in,
                        MPI_Count bytes) {
  (void)head, (void)length, (void)offset;
  int error = MPI_SUCCESS;
  for (MPI_Count at = 0; at < bytes && !error; at += sizeof(double)) {
    error = append(state, (const char*)in + at);
  }
  return error;
}

int main(int argc, char** argv) {
  enum { most_nodes = 100000 };
  MPI_Init(&argc, &argv);

  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  MPI_Datatype list_type;
  MPIX_Type_create_custom(start_walk, end_walk, measure, pack_nodes, unpack_nodes, NULL, NULL, NULL,
                          1, &list_type);

  // Each rank passes a list to the next, which does not know its length.
  struct node *sent = NULL, *received = NULL;
  struct walk end = {&sent};
  const int length = most_nodes / (rank + 1);
  for (int i = 1; i <= length; ++i) {
    if (append(&end, &(double){i}) != MPI_SUCCESS) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Sendrecv(&sent, length, list_type, (rank + 1) % size, 0, &received, most_nodes, list_type,
               MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  int nodes = 0;
  double sum = 0;
  for (const struct node* node = received; node; node = node->next, ++nodes) sum += node->value;
  printf("Rank %d received %d nodes; their sum is %.0f\n", rank, nodes, sum);

  for (*end.link = received; sent; sent = received) {
    received = sent->next;
    free(sent);
  }
  MPI_Type_free(&list_type);
  MPI_Finalize();
  return 0;
}
