// What libmpi_cxx, the C++ bindings of Open MPI 4, calls and writes to so that its callbacks get
// C++ objects. Open MPI 5 dropped the bindings, so these layouts are final.
#include <dlfcn.h>

#include <cstddef>

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/user_op.hpp"
#include "libmpi/support/window_arguments.hpp"

using namespace tagline;

namespace {

using AnyFunction = void();

// The bindings take an error handler's handle for the address of one of these, and fill it in.
struct HandlerRecord {
  char header[88];
  AnyFunction* on_comm;
  AnyFunction* on_file;
  AnyFunction* on_window;
  AnyFunction* in_fortran;
  void (*dispatch)(void* handle, int* code, const char* message, AnyFunction* function);
};
static_assert(offsetof(HandlerRecord, dispatch) == 120);

class RecordedHandler final : public NamedHandler {
 public:
  explicit RecordedHandler(void* record) : NamedHandler(static_cast<MPI_Errhandler>(record)) {}

  void handle(ErrorTarget& target, int code, const char* message) const override {
    if (dynamic_cast<Comm*>(&target)) return call<Comm>(record().on_comm, target, code, message);
    if (dynamic_cast<rma::Window*>(&target)) {
      return call<rma::Window>(record().on_window, target, code, message);
    }
    call<io::File>(record().on_file, target, code, message);
  }

 private:
  const HandlerRecord& record() const { return *reinterpret_cast<HandlerRecord*>(constant); }

  template <class T>
  void call(AnyFunction* function, ErrorTarget& target, int code, const char* message) const {
    if (!function) return raise_error(nullptr, code, message);
    UserErrorHandler<T> handler(reinterpret_cast<UserErrorHandler<T>::Function*>(function));
    if (record().dispatch) {
      handler.proxy = [&](HandleOf<T> handle, int, const char*) {
        record().dispatch(&handle, &code, message, function);
      };
    }
    handler.handle(target, code, message);
  }
};

// MPI::ERRORS_THROW_EXCEPTIONS, which MPI::Init fills in.
[[gnu::constructor]] void add_throwing_handler() {
  new RecordedHandler(ompi_mpi_errors_throw_exceptions);
}

// An MPI::Comm. The bindings would find its class by looking inside the handle, so Tagline makes
// it.
struct CommObject {
  explicit CommObject(MPI_Comm comm) : virtual_table(table_of(class_of(comm))), handle(comm) {}

  static const char* class_of(MPI_Comm comm) {
    int is_inter = 0;
    int topology = MPI_UNDEFINED;
    PMPI_Comm_test_inter(comm, &is_inter);
    if (is_inter != 0) return "_ZTVN3MPI9IntercommE";
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART) return "_ZTVN3MPI8CartcommE";
    return topology == MPI_GRAPH ? "_ZTVN3MPI9GraphcommE" : "_ZTVN3MPI9IntracommE";
  }

  // An object points past the table's offset and type information.
  static void** table_of(const char* symbol) {
    static void* const bindings = dlopen("libmpi_cxx.so.40", RTLD_LAZY | RTLD_NOLOAD);
    return static_cast<void**>(dlsym(bindings, symbol)) + 2;
  }

  void** virtual_table;
  MPI_Comm handle;
};

// The extra state of a key from MPI::Comm::Create_keyval. Each callback is in C or in C++.
struct CommCallbacks {
  MPI_Comm_copy_attr_function* copy_in_c;
  MPI_Comm_delete_attr_function* delete_in_c;
  int (*copy_in_cxx)(const CommObject&, int, void*, void*, void*, bool&);
  int (*delete_in_cxx)(CommObject&, int, void*, void*);
  void* state;
};

int copy_comm_attribute(MPI_Comm comm, int keyval, void* extra, void* value, void* copy,
                        int* flag) {
  const auto& user = *static_cast<const CommCallbacks*>(extra);
  if (user.copy_in_c) return user.copy_in_c(comm, keyval, user.state, value, copy, flag);
  if (!user.copy_in_cxx) return MPI_SUCCESS;
  bool is_copied = false;
  const int code = user.copy_in_cxx(CommObject(comm), keyval, user.state, value, copy, is_copied);
  *flag = is_copied ? 1 : 0;
  return code;
}

int delete_comm_attribute(MPI_Comm comm, int keyval, void* value, void* extra) {
  const auto& user = *static_cast<const CommCallbacks*>(extra);
  if (user.delete_in_c) return user.delete_in_c(comm, keyval, value, user.state);
  CommObject object(comm);
  return user.delete_in_cxx ? user.delete_in_cxx(object, keyval, value, user.state) : MPI_SUCCESS;
}

template <class Copy, class Delete>
int create_keyval_with(int (*create)(Copy*, Delete*, int*, void*), AnyFunction* on_copy,
                       AnyFunction* on_delete, int* keyval, void* state) {
  return create(reinterpret_cast<Copy*>(on_copy), reinterpret_cast<Delete*>(on_delete), keyval,
                state);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// A circular list with a sentinel. MPI::Register_datarep appends to it.
struct List {
  char header[16];
  char sentinel[16];
  void* first;
  void* last;
  char rest[16];
};

List ompi_registered_datareps = {.first = ompi_registered_datareps.sentinel,
                                 .last = ompi_registered_datareps.sentinel};

// The operation was made with the bindings' proxy, which takes the program's function last.
void ompi_op_set_cxx_callback(MPI_Op handle, MPI_User_function* function) {
  using Proxy = void(void*, void*, int*, MPI_Datatype*, MPI_User_function*);
  static constexpr MpiFunction hook{"MPI::Op::Init"};
  guarded(hook, [&] {
    UserOp<int>& op = arg::user_op(handle);
    auto* proxy = reinterpret_cast<Proxy*>(reinterpret_cast<AnyFunction*>(op.function));
    op.proxy = [=](void* in, void* inout, int count, MPI_Datatype type) {
      proxy(in, inout, &count, &type, function);
    };
  });
}

// The kinds are 1 for a communicator, 2 for a window and 3 for a file.
MPI_Errhandler ompi_errhandler_create(int kind, AnyFunction* function, int /*language*/) {
  static constexpr MpiFunction hook{"Create_errhandler"};
  const Call call(hook);
  auto* record = new HandlerRecord{};
  (kind == 1 ? record->on_comm : kind == 2 ? record->on_window : record->on_file) = function;
  return (new RecordedHandler(record))->constant;
}

// The bindings pass on the failure of a call that has already been to its error handler.
int ompi_errhandler_invoke(void* /*handler*/, void* /*object*/, int /*kind*/, int code,
                           const char* /*message*/) {
  return code;
}

// The kinds are 1 for a communicator, 2 for a datatype and 3 for a window.
int ompi_attr_create_keyval(int kind, AnyFunction* on_copy, AnyFunction* on_delete, int* keyval,
                            void* state, int /*flags*/, void* state_of_bindings) {
  if (kind == 2)
    return create_keyval_with(PMPI_Type_create_keyval, on_copy, on_delete, keyval, state);
  if (kind == 3)
    return create_keyval_with(PMPI_Win_create_keyval, on_copy, on_delete, keyval, state);
  if (state_of_bindings) {
    return PMPI_Comm_create_keyval(copy_comm_attribute, delete_comm_attribute, keyval, state);
  }
  return create_keyval_with(PMPI_Comm_create_keyval, on_copy, on_delete, keyval, state);
}

}  // extern "C"
#pragma GCC visibility pop
