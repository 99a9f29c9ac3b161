// What osu_bw and osu_latency share: the options, the sweep over sizes, and the table.
#ifndef EXAMPLES_BENCHMARK_H
#define EXAMPLES_BENCHMARK_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocate.h"

enum { largest_small_message = 8192, largest_number = 1 << 30 };

struct rounds {
  int warmup;
  int timed;
};

// One row of the table.
struct trial {
  int rank;
  int bytes;
  int window;
  struct rounds rounds;
  char* send_buffer;
  char* receive_buffer;
};

struct benchmark {
  const char* title;
  const char* column;
  double (*measure)(const struct trial*);  // the figure counts on rank 0 only
  struct rounds small_rounds;
  struct rounds large_rounds;
  int window;  // messages in flight, or 0 if the benchmark has no window
  int min_bytes;
  int max_bytes;
};

// Reads a number such as 100, 8K or 64M that `terminator` follows. Returns -1 for anything else.
static int parse_number(const char* text, char terminator) {
  char* end = NULL;
  const long number = strtol(text, &end, 10);
  if (end == text) return -1;
  const int unit = *end == 'K' ? 1 << 10 : *end == 'M' ? 1 << 20 : 1;
  if (unit > 1) ++end;
  if (*end != terminator || number < 0 || number > largest_number / unit) return -1;
  return (int)number * unit;
}

static bool parse_option(struct benchmark* benchmark, int option, const char* value) {
  switch (option) {
    case 'm': {
      const char* colon = strchr(value, ':');
      if (colon) benchmark->min_bytes = parse_number(value, ':');
      benchmark->max_bytes = parse_number(colon ? colon + 1 : value, '\0');
      return benchmark->min_bytes >= 0 && benchmark->min_bytes <= benchmark->max_bytes;
    }
    case 'i':
      benchmark->small_rounds.timed = benchmark->large_rounds.timed = parse_number(value, '\0');
      return benchmark->small_rounds.timed > 0;
    case 'x':
      benchmark->small_rounds.warmup = benchmark->large_rounds.warmup = parse_number(value, '\0');
      return benchmark->small_rounds.warmup >= 0;
    case 'W': benchmark->window = parse_number(value, '\0'); return benchmark->window > 0;
    default: return false;
  }
}

static bool parse_options(struct benchmark* benchmark, int argc, char** argv) {
  const char* options = benchmark->window > 0 ? ":m:i:x:W:" : ":m:i:x:";
  for (int option; (option = getopt(argc, argv, options)) != -1;) {
    if (!parse_option(benchmark, option, optarg)) return false;
  }
  return optind == argc;
}

static void print_usage(const struct benchmark* benchmark, const char* program) {
  fprintf(stderr,
          "Usage: mpiexec -n 2 %s [OPTION...]\n"
          "  -m [MIN:]MAX  message sizes in bytes, such as 1K:64M (default 1:4M)\n"
          "  -i ROUNDS     timed rounds for each size\n"
          "  -x ROUNDS     warm-up rounds for each size\n",
          program);
  if (benchmark->window > 0) {
    fprintf(stderr, "  -W MESSAGES   messages in flight (default %d)\n", benchmark->window);
  }
}

static void sweep(const struct benchmark* benchmark, int rank) {
  struct trial trial = {.rank = rank, .window = benchmark->window};
  trial.send_buffer = allocate(benchmark->max_bytes + 1);
  trial.receive_buffer = allocate(benchmark->max_bytes + 1);
  if (rank == 0) printf("# %s\n%-10s%20s\n", benchmark->title, "# Size", benchmark->column);

  for (long bytes = benchmark->min_bytes; bytes <= benchmark->max_bytes;
       bytes = bytes ? 2 * bytes : 1) {
    trial.bytes = (int)bytes;
    trial.rounds =
        bytes > largest_small_message ? benchmark->large_rounds : benchmark->small_rounds;
    // Untouched memory is all one page of zeros, which would flatter the caches.
    memset(trial.send_buffer, 'a', bytes);
    memset(trial.receive_buffer, 'b', bytes);

    MPI_Barrier(MPI_COMM_WORLD);
    const double figure = benchmark->measure(&trial);
    if (rank == 0) {
      printf("%-10ld%20.2f\n", bytes, figure);
      fflush(stdout);
    }
  }
  free(trial.send_buffer);
  free(trial.receive_buffer);
}

// The whole program. Returns its exit status.
static int run_benchmark(const struct benchmark* defaults, int argc, char** argv) {
  MPI_Init(&argc, &argv);

  int rank, size, status = 2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  struct benchmark benchmark = *defaults;
  benchmark.min_bytes = 1;
  benchmark.max_bytes = 4 << 20;
  if (!parse_options(&benchmark, argc, argv)) {
    if (rank == 0) print_usage(defaults, argv[0]);
  } else if (size != 2) {
    if (rank == 0) fprintf(stderr, "%s needs exactly 2 ranks\n", argv[0]);
  } else {
    sweep(&benchmark, rank);
    status = 0;
  }

  MPI_Finalize();
  return status;
}

#endif
