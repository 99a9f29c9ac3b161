// File systems that are not like a local one.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>

#include "tests/guest/scenario.h"

static int pretends_nfs;
static int is_counting;
static int locked_accesses;
static int bare_accesses;
static int truncates_after_write;
static volatile sig_atomic_t bus_errors;

int fstatfs64(int fildes, struct statfs64* buf) {
  int (*real)(int, struct statfs64*) = dlsym(RTLD_NEXT, "fstatfs64");
  const int result = real(fildes, buf);
  if (pretends_nfs) buf->f_type = NFS_SUPER_MAGIC;
  return result;
}

// Whether this very descriptor holds a lock on the whole range, as the kernel lists it.
static void count_access(int file, const char* kind, off_t first, size_t length) {
  if (!is_counting) return;
  char line[256];
  snprintf(line, sizeof line, "/proc/self/fdinfo/%d", file);
  FILE* facts = fopen(line, "r");
  CHECK(facts != NULL);
  int is_locked = 0;
  while (fgets(line, sizeof line, facts)) {
    if (!strstr(line, "OFDLCK") || !strstr(line, kind)) continue;
    char* rest = strchr(strrchr(line, ':'), ' ');
    const off_t from = strtol(rest, &rest, 10);
    is_locked = from <= first && first + (off_t)length <= strtol(rest, NULL, 10) + 1;
  }
  fclose(facts);
  ++*(is_locked ? &locked_accesses : &bare_accesses);
}

ssize_t pwrite64(int fd, const void* buf, size_t n, off64_t offset) {
  ssize_t (*real)(int, const void*, size_t, off64_t) = dlsym(RTLD_NEXT, "pwrite64");
  count_access(fd, "WRITE", offset, n);
  const ssize_t result = real(fd, buf, n, offset);
  if (truncates_after_write) CHECK(ftruncate(fd, 0) == 0);
  truncates_after_write = 0;
  return result;
}

ssize_t pread64(int fd, void* buf, size_t nbytes, off64_t offset) {
  ssize_t (*real)(int, void*, size_t, off64_t) = dlsym(RTLD_NEXT, "pread64");
  count_access(fd, "READ", offset, nbytes);
  return real(fd, buf, nbytes, offset);
}

// The ranks write alternate integers. Each prints whether all its accesses were locked.
static void neighbours(char** arguments) {
  const char* name = arguments[0];
  enum { count = 100 };
  int values[count] = {0};
  MPI_File file;
  MPI_Datatype alternate;
  start();
  pretends_nfs = getenv("PRETEND_NFS") != NULL;
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &alternate);
  MPI_Type_commit(&alternate);
  MPI_File_set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, alternate, "native",
                    MPI_INFO_NULL);
  is_counting = 1;
  for (int way = 0; way < 3; ++way) {
    MPI_File_set_atomicity(file, way == 2);
    values[count - 1] = rank + way;
    (way == 0 ? MPI_File_write_at_all : MPI_File_write_at)(file, 0, values, count, MPI_INT,
                                                           MPI_STATUS_IGNORE);
    values[count - 1] = -1;
    (way == 0 ? MPI_File_read_at_all : MPI_File_read_at)(file, 0, values, count, MPI_INT,
                                                         MPI_STATUS_IGNORE);
    CHECK(values[count - 1] == rank + way);
  }
  MPI_File_close(&file);
  CHECK(locked_accesses > 0);
  puts(bare_accesses == 0 ? "locked" : "bare");
  MPI_Finalize();
}

// Its results are ignored, as many programs do.
static void full_disk(char** arguments) {
  const char* how = arguments[0];
  MPI_File file;
  MPI_Request request;
  start();
  MPI_File_open(MPI_COMM_WORLD, "/dev/full", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  if (strcmp(how, "returned") == 0) MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
  for (int round = 0; round < 3; ++round) {
    if (strcmp(how, "freed") == 0) {
      MPI_File_iwrite(file, &round, 1, MPI_INT, &request);
      MPI_Request_free(&request);
    } else {
      CHECK(MPI_File_write(file, &round, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_ERR_NO_SPACE);
    }
  }
  MPI_File_close(&file);
  MPI_Finalize();
}

enum { pieces = 100000 };

// The view shows every other integer. Its first pieces lie before 32 MiB, and its last after.
static const off_t first_piece = (32 << 20) - 4 * pieces - 2;

static MPI_File open_strided(int mode) {
  MPI_File file;
  MPI_Datatype alternate;
  start();
  CHECK(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | mode, MPI_INFO_NULL, &file) == 0);
  MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &alternate);
  MPI_Type_commit(&alternate);
  MPI_File_set_view(file, first_piece, MPI_INT, alternate, "native", MPI_INFO_NULL);
  return file;
}

// Gives the class of the error. After a success it checks the file.
static int write_strided(MPI_File file, int first) {
  static int values[2 * pieces];
  int error_class = 0;
  for (int i = 0; i < pieces; ++i) values[i] = first + i;
  MPI_Error_class(MPI_File_write_at(file, 0, values, pieces, MPI_INT, MPI_STATUS_IGNORE),
                  &error_class);
  if (error_class != MPI_SUCCESS) return error_class;
  const int in = open("data", O_RDONLY);
  CHECK(lseek(in, first_piece, SEEK_SET) == first_piece);
  CHECK(read(in, values, sizeof values) == sizeof values - sizeof(int));
  close(in);
  for (int i = 0; i < 2 * pieces - 1; ++i) CHECK(values[i] == (i % 2 ? 0 : first + i / 2));
  return MPI_SUCCESS;
}

static int is_mapped(void) {
  char line[1024];
  int found = 0;
  FILE* maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps)) found |= strstr(line, "/data\n") != NULL;
  fclose(maps);
  return found;
}

static void count_bus_error(int signal) { bus_errors += signal == SIGBUS; }

// The program's handler and its mask stay, and the handler sees nothing of a truncation.
static void write_through_truncation(MPI_File file, int how) {
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGBUS);
  sigprocmask(how, &mask, NULL);
  signal(SIGBUS, count_bus_error);
  truncates_after_write = 1;
  CHECK(write_strided(file, 3) == MPI_SUCCESS);
  CHECK(signal(SIGBUS, SIG_DFL) == count_bus_error && bus_errors == 0);
  sigprocmask(SIG_UNBLOCK, &mask, &mask);
  CHECK(sigismember(&mask, SIGBUS) == (how == SIG_BLOCK));
}

// Gives how many integers came.
static int read_strided(MPI_File file, int first) {
  static int values[pieces];
  MPI_Status status;
  int count = 0;
  CHECK(MPI_File_read_at(file, 0, values, pieces, MPI_INT, &status) == MPI_SUCCESS);
  MPI_Get_count(&status, MPI_INT, &count);
  for (int i = 0; i < count; ++i) CHECK(values[i] == first + i);
  return count;
}

static void strided_read(char** arguments) {
  (void)arguments;
  MPI_File file = open_strided(MPI_MODE_RDWR);
  CHECK(write_strided(file, 1) == MPI_SUCCESS);
  is_counting = 1;
  CHECK(read_strided(file, 1) == pieces);
  is_counting = 0;
  CHECK(bare_accesses == 0);
  CHECK(truncate("data", first_piece + 8 * (off_t)(pieces - 2)) == 0);
  CHECK(read_strided(file, 1) == pieces - 2);
  MPI_File_close(&file);
  MPI_Finalize();
}

static void leave_quietly(int signal) { _exit(signal == SIGBUS ? 0 : 1); }

// The buffer is a mapping of an empty file, so the fault is the program's.
static void strided_from_bad_buffer(char** arguments) {
  (void)arguments;
  MPI_File file = open_strided(MPI_MODE_RDWR);
  const size_t page = getpagesize();
  const int source = open("source", O_CREAT | O_RDWR, 0600);
  char* buffer = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mmap(buffer, page, PROT_READ, MAP_SHARED | MAP_FIXED, source, 0) == buffer);
  if (fork() == 0) {
    signal(SIGBUS, leave_quietly);
    MPI_File_write_at(file, 0, buffer, (int)(2 * page / sizeof(int)), MPI_INT, MPI_STATUS_IGNORE);
    _exit(1);
  }
  int status = 1;
  CHECK(wait(&status) > 0 && status == 0);
  MPI_File_close(&file);
  MPI_Finalize();
}

// Prints whether the pieces took few writes.
static void strided(char** arguments) {
  MPI_File file =
      open_strided(strcmp(arguments[0], "write-only") == 0 ? MPI_MODE_WRONLY : MPI_MODE_RDWR);
  is_counting = 1;
  CHECK(write_strided(file, 1) == MPI_SUCCESS);
  is_counting = 0;
  puts(bare_accesses < pieces / 100 ? "few" : "many");

  struct stat facts;
  CHECK(utimensat(AT_FDCWD, "data", (struct timespec[2]){{0}}, 0) == 0);
  CHECK(write_strided(file, 2) == MPI_SUCCESS);
  CHECK(stat("data", &facts) == 0 && facts.st_mtime > 0);

  write_through_truncation(file, SIG_UNBLOCK);
  write_through_truncation(file, SIG_BLOCK);

  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){32 << 20, 32 << 20});
  CHECK(write_strided(file, 4) == MPI_ERR_NO_SPACE);
  MPI_File_close(&file);
  CHECK(!is_mapped());
  MPI_Finalize();
}

static void strided_on_full_disk(char** arguments) {
  (void)arguments;
  MPI_File file = open_strided(MPI_MODE_RDWR);
  CHECK(write_strided(file, 1) == MPI_ERR_NO_SPACE);
  MPI_File_close(&file);
  MPI_Finalize();
}

int main(int count, char** arguments) {
  static const struct scenario scenarios[] = {{"neighbours", neighbours},
                                              {"full_disk", full_disk},
                                              {"strided", strided},
                                              {"strided_read", strided_read},
                                              {"strided_from_bad_buffer", strided_from_bad_buffer},
                                              {"strided_on_full_disk", strided_on_full_disk},
                                              {0}};
  return count < 2 ? 2 : run_scenario(scenarios, arguments);
}
