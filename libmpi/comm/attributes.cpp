// Attributes of communicators, by their present names and by those of MPI-1.
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/keyvals.hpp"
#include "libmpi/support/process_state.hpp"
#include "runtime/engine/engine.hpp"

using namespace tagline;

namespace {

// The address of a predefined attribute's value, or null for another key. The standard puts them on
// MPI_COMM_WORLD, but libraries ask whichever communicator they were given.
const int* predefined_attribute(int keyval) {
  static constexpr int tag_bound = INT_MAX;
  static constexpr int host = MPI_PROC_NULL;
  static constexpr int input_and_output = MPI_ANY_SOURCE;
  static constexpr int truth[] = {0, 1};
  const Job& job = Engine::current().job();
  switch (keyval) {
    case MPI_TAG_UB: return &tag_bound;
    case MPI_HOST: return &host;
    case MPI_IO: return &input_and_output;
    case MPI_WTIME_IS_GLOBAL: return &truth[job.placement.is_one_host() ? 1 : 0];
    case MPI_APPNUM: return &job.application;
    case MPI_UNIVERSE_SIZE: return &job.universe_size;
    case MPIX_FT: return &truth[Engine::current().services().failures->tolerates_deaths() ? 1 : 0];
    case MPI_LASTUSEDCODE: return &process_state().user_errors.last_class();
    default: return nullptr;
  }
}

int changeable(int keyval) {
  if (predefined_attribute(keyval))
    fail(ErrorClass::keyval, "a predefined attribute cannot be changed");
  return keyval;
}

int get(const MpiFunction& call, MPI_Comm comm, int keyval, void* attribute_val, int* flag) {
  return guarded(call, comm, [&](Comm& c) {
    const int* value = predefined_attribute(keyval);
    if (!value) return get_attribute(c, keyval, attribute_val, flag);
    write_attribute(const_cast<int*>(value), attribute_val, flag);
  });
}

int set(const MpiFunction& call, MPI_Comm comm, int keyval, void* attribute_val) {
  return guarded(call, comm, [&](Comm& c) { set_attribute(c, changeable(keyval), attribute_val); });
}

int erase(const MpiFunction& call, MPI_Comm comm, int keyval) {
  return guarded(call, comm, [&](Comm& c) { delete_attribute(c, changeable(keyval)); });
}

}  // namespace

int PMPI_Comm_create_keyval(MPI_Comm_copy_attr_function* comm_copy_attr_fn,
                            MPI_Comm_delete_attr_function* comm_delete_attr_fn, int* comm_keyval,
                            void* extra_state) {
  return create_keyval<Comm>(fn::Comm_create_keyval, comm_copy_attr_fn, comm_delete_attr_fn,
                             comm_keyval, extra_state);
}

int PMPI_Keyval_create(MPI_Copy_function* copy_fn, MPI_Delete_function* delete_fn, int* keyval,
                       void* extra_state) {
  return create_keyval<Comm>(fn::Keyval_create, copy_fn, delete_fn, keyval, extra_state);
}

int PMPI_Comm_free_keyval(int* comm_keyval) {
  return free_keyval<Comm>(fn::Comm_free_keyval, comm_keyval);
}

int PMPI_Keyval_free(int* keyval) { return free_keyval<Comm>(fn::Keyval_free, keyval); }

int PMPI_Comm_get_attr(MPI_Comm comm, int comm_keyval, void* attribute_val, int* flag) {
  return get(fn::Comm_get_attr, comm, comm_keyval, attribute_val, flag);
}

int PMPI_Attr_get(MPI_Comm comm, int keyval, void* attribute_val, int* flag) {
  return get(fn::Attr_get, comm, keyval, attribute_val, flag);
}

int PMPI_Comm_set_attr(MPI_Comm comm, int comm_keyval, void* attribute_val) {
  return set(fn::Comm_set_attr, comm, comm_keyval, attribute_val);
}

int PMPI_Attr_put(MPI_Comm comm, int keyval, void* attribute_val) {
  return set(fn::Attr_put, comm, keyval, attribute_val);
}

int PMPI_Comm_delete_attr(MPI_Comm comm, int comm_keyval) {
  return erase(fn::Comm_delete_attr, comm, comm_keyval);
}

int PMPI_Attr_delete(MPI_Comm comm, int keyval) { return erase(fn::Attr_delete, comm, keyval); }

PROFILING_ALIASES(comm_attributes);
