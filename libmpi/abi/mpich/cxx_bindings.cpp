// What MPICH's library of C++ bindings calls so that its callbacks get C++ objects. MPICH 4 gives a
// proxy to an object that the C function has made; MPICH 5 has callbacks with a state.
#include <memory>

#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/keyvals.hpp"
#include "libmpi/support/user_op.hpp"
#include "libmpi/support/window_arguments.hpp"

using namespace tagline;

namespace {

using AnyFunction = void();
using OpProxy = void(void*, void*, int, MPI_Datatype, MPI_User_function*);
using ErrorProxy = void(int kind, void* handle, int* code, AnyFunction*);
using CopyProxy = int(MPI_Copy_function*, int handle, int keyval, void* extra_state, int value_kind,
                      void* value, void* copy, int* copied);
using DeleteProxy = int(MPI_Delete_function*, int handle, int keyval, int value_kind, void* value,
                        void* extra_state);
using Destructor = void(void* state);

constexpr int pointer_value = 0;  // The kind of an attribute that was set from C or C++.

// MPI::ERRORS_THROW_EXCEPTIONS. The bindings throw once the C function has returned its code.
[[gnu::constructor]] void add_throwing_handler() { new ReturningHandler(0x54000002); }

template <class T>
void set_error_proxy(ErrorHandler& any, int kind, ErrorProxy* proxy) {
  auto* handler = dynamic_cast<UserErrorHandler<T>*>(&any);
  if (!handler) return;
  handler->proxy = [=](HandleOf<T> handle, int code, const char* /*message*/) {
    proxy(kind, &handle, &code, reinterpret_cast<AnyFunction*>(handler->function));
  };
}

template <class T>
void set_keyval_proxies(Keyval& any, CopyProxy* copy_proxy, DeleteProxy* delete_proxy) {
  auto* key = dynamic_cast<UserKeyval<T>*>(&any);
  if (!key) return;
  key->copy_proxy = [=](int handle, int keyval, void* state, void* value, void* copy, int* copied) {
    return copy_proxy(key->on_copy, handle, keyval, state, pointer_value, value, copy, copied);
  };
  key->delete_proxy = [=](int handle, int keyval, void* value, void* state) {
    return delete_proxy(key->on_delete, handle, keyval, pointer_value, value, state);
  };
}

std::shared_ptr<void> own(void* state, Destructor* destructor) {
  return {state, destructor ? destructor : [](void*) {}};
}

template <class T>
int create_handler_with_state(const MpiFunction& call, void (*function)(HandleOf<T>, int, void*),
                              Destructor* destructor, void* state, MPI_Errhandler* errhandler) {
  return guarded_at_any_time(call, [&] {
    MPI_Errhandler& result = arg::out(errhandler, "errhandler");
    arg::not_null(function, "the function");
    const auto handler = make<UserErrorHandler<T>>(nullptr);
    handler->proxy = [function, owned = own(state, destructor)](auto handle, int code, auto) {
      function(handle, code, owned.get());
    };
    result = Handles<ErrorHandler>::publish(*handler);
  });
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void MPII_Op_set_cxx(MPI_Op handle, OpProxy* proxy) {
  static constexpr MpiFunction hook{"MPI::Op::Init"};
  guarded(hook, [&] {
    UserOp<int>& op = arg::user_op(handle);
    op.proxy = [proxy, function = op.function](void* in, void* inout, int count, auto type) {
      proxy(in, inout, count, type, function);
    };
  });
}

void MPII_Errhandler_set_cxx(MPI_Errhandler handle, ErrorProxy* proxy) {
  static constexpr MpiFunction hook{"Create_errhandler"};
  guarded_at_any_time(hook, [&] {
    ErrorHandler& handler = Handles<ErrorHandler>::get(handle);
    set_error_proxy<Comm>(handler, 0, proxy);
    set_error_proxy<io::File>(handler, 1, proxy);
    set_error_proxy<rma::Window>(handler, 2, proxy);
  });
}

void MPII_Keyval_set_proxy(int keyval, CopyProxy* copy_proxy, DeleteProxy* delete_proxy) {
  static constexpr MpiFunction hook{"Create_keyval"};
  guarded(hook, [&] {
    Keyval& key = Handles<Keyval>::get(keyval);
    set_keyval_proxies<Comm>(key, copy_proxy, delete_proxy);
    set_keyval_proxies<Datatype>(key, copy_proxy, delete_proxy);
    set_keyval_proxies<rma::Window>(key, copy_proxy, delete_proxy);
  });
}

int MPIX_Op_create_x(void (*function)(void*, void*, MPI_Count, MPI_Datatype, void*),
                     Destructor* destructor, int commute, void* state, MPI_Op* op) {
  static constexpr MpiFunction hook{"MPIX_Op_create_x"};
  return guarded(hook, [&] {
    MPI_Op& result = arg::out(op, "op");
    arg::not_null(function, "the function");
    const auto made = make<UserOp<MPI_Count>>(nullptr, commute != 0);
    made->proxy = [function, owned = own(state, destructor)](auto... arguments) {
      function(arguments..., owned.get());
    };
    result = Handles<Op>::publish(*made);
  });
}

int MPIX_Comm_create_errhandler_x(void (*function)(MPI_Comm, int, void*), Destructor* destructor,
                                  void* state, MPI_Errhandler* errhandler) {
  static constexpr MpiFunction hook{"MPIX_Comm_create_errhandler_x"};
  return create_handler_with_state<Comm>(hook, function, destructor, state, errhandler);
}

int MPIX_File_create_errhandler_x(void (*function)(MPI_File, int, void*), Destructor* destructor,
                                  void* state, MPI_Errhandler* errhandler) {
  static constexpr MpiFunction hook{"MPIX_File_create_errhandler_x"};
  return create_handler_with_state<io::File>(hook, function, destructor, state, errhandler);
}

int MPIX_Win_create_errhandler_x(void (*function)(MPI_Win, int, void*), Destructor* destructor,
                                 void* state, MPI_Errhandler* errhandler) {
  static constexpr MpiFunction hook{"MPIX_Win_create_errhandler_x"};
  return create_handler_with_state<rma::Window>(hook, function, destructor, state, errhandler);
}

}  // extern "C"
#pragma GCC visibility pop
