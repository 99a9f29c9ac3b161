// attach SEGMENT...: prints how many of these System V segments this user may read.
#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>

int main(int count, char** arguments) {
  int readable = 0;
  for (int i = 1; i < count; ++i) {
    readable += shmat(atoi(arguments[i]), NULL, SHM_RDONLY) != (void*)-1;
  }
  printf("%d\n", readable);
  return 0;
}
