/* For a test program in C that runs the scenario that its first argument names. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

/* A list of them ends in one with no name. `run` gets the arguments after the name. */
struct scenario {
  const char* name;
  void (*run)(char** arguments);
};

/* It works before and after MPI too. The launcher ends the other ranks. */
static inline void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s does not hold\n", line, condition);
  _exit(99);
}

static inline int run_scenario(const struct scenario* scenarios, char** arguments) {
  while (scenarios->name && strcmp(scenarios->name, arguments[1]) != 0) ++scenarios;
  CHECK(scenarios->name != NULL);
  scenarios->run(arguments + 2);
  return 0;
}
