// Uses the parts of MPI-2's C++ bindings that reach behind the C interface: their callbacks.
#include <mpi.h>

#include <cstdio>

namespace {

void check(bool holds, const char* what) {
  if (holds) return;
  std::printf("wrong: %s\n", what);
  MPI::COMM_WORLD.Abort(1);
}

void append_digit(const void* in, void* inout, int count, const MPI::Datatype& type) {
  check(count == 1 && type == MPI::INT, "the arguments of an operation");
  *static_cast<int*>(inout) += *static_cast<const int*>(in) * 10;
}

int errors = 0;

template <class Object>
void count_error(Object& object, int* code, ...) {
  check(MPI::Get_error_class(*code) == MPI::ERR_RANK, "the code that a handler gets");
  object.Get_group().Free();
  ++errors;
}

template <class Object>
void test_handler(Object& object) {
  MPI::Errhandler handler = Object::Create_errhandler(count_error);
  object.Set_errhandler(handler);
  handler.Free();
  const int before = errors;
  object.Call_errhandler(MPI::ERR_RANK);
  check(errors == before + 1, "the calls of an error handler");
}

int copy_if_cartesian(const MPI::Comm& comm, int, void*, void* value, void* copy, bool& copied) {
  *static_cast<void**>(copy) = value;
  copied = comm.Get_topology() == MPI::CART && dynamic_cast<const MPI::Cartcomm*>(&comm);
  return MPI::SUCCESS;
}

template <class Object, class Value>
int copy_always(const Object&, int, void*, Value* value, void* copy, bool& copied) {
  *static_cast<Value**>(copy) = value;
  copied = true;
  return MPI::SUCCESS;
}

template <class Object>
int count_deletion(Object& object, int, void* value, void* state) {
  char name[MPI_MAX_OBJECT_NAME];
  int length = 0;
  object.Get_name(name, length);
  check(state == &errors, "the extra state of a key");
  ++*static_cast<int*>(value);
  return MPI::SUCCESS;
}

void test_attributes(MPI::Win& window) {
  int deletions = 0;
  const int size = MPI::COMM_WORLD.Get_size();
  const bool periodic = true;
  MPI::Cartcomm ring = MPI::COMM_WORLD.Create_cart(1, &size, &periodic, false);
  ring.Set_attr(MPI::Comm::Create_keyval(copy_if_cartesian, count_deletion, &errors), &deletions);
  ring.Dup().Free();
  ring.Free();
  check(deletions == 2, "the attributes of communicators");

  MPI::Datatype pair = MPI::INT.Create_contiguous(2);
  pair.Set_attr(MPI::Datatype::Create_keyval(copy_always, count_deletion, &errors), &deletions);
  pair.Dup().Free();
  pair.Free();
  check(deletions == 4, "the attributes of datatypes");

  window.Set_attr(MPI::Win::Create_keyval(copy_always, count_deletion, &errors), &deletions);
  window.Free();
  check(deletions == 5, "the attributes of windows");
}

void test_exceptions() {
  MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
  try {
    MPI::COMM_WORLD.Send(nullptr, 0, MPI::INT, 99, 0);
#if defined(OPEN_MPI) && !OMPI_HAVE_CXX_EXCEPTION_SUPPORT
    check(MPI::Get_error_class(MPI::mpi_errno) == MPI::ERR_RANK, "the class of a kept error");
#else
    check(false, "a failed call did not throw");
#endif
  } catch (MPI::Exception& exception) {
    check(exception.Get_error_class() == MPI::ERR_RANK, "the class of an exception");
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a failed test
int main(int argc, char** argv) {
  MPI::Init(argc, argv);
  int digits = MPI::COMM_WORLD.Get_rank() + 1;
  MPI::Op append;
  append.Init(append_digit, false);
  MPI::COMM_WORLD.Allreduce(MPI::IN_PLACE, &digits, 1, MPI::INT, append);
  append.Free();

  MPI::Intracomm comm = MPI::COMM_WORLD.Dup();
  MPI::Win window = MPI::Win::Create(&digits, sizeof digits, 1, MPI::INFO_NULL, comm);
  MPI::File file = MPI::File::Open(comm, "file", MPI::MODE_CREATE | MPI::MODE_RDWR, MPI::INFO_NULL);
  test_handler(comm);
  test_handler(window);
  test_handler(file);
  file.Close();
  test_attributes(window);
  test_exceptions();
  std::printf("all is well: %d\n", digits);
  MPI::Finalize();
}
