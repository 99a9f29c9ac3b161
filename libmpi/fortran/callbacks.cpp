// Operations, error handlers, generalized requests and data representations whose callbacks are
// Fortran's. Those take everything by reference, and handles as numbers.
#include <memory>

#include "libmpi/fortran/irregular_routines.hpp"
#include "libmpi/fortran/standalone.hpp"
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/session_arguments.hpp"
#include "libmpi/support/user_op.hpp"
#include "libmpi/support/window_arguments.hpp"
#include "runtime/base/log.hpp"

namespace tagline::fortran {
namespace {

template <class... Arguments>
void call_procedure(Procedure* procedure, Arguments*... arguments) {
  reinterpret_cast<void (*)(Arguments*...)>(procedure)(arguments...);
}

// For a callback whose last argument is its error code.
template <class... Arguments>
int ierror_of(Procedure* procedure, Arguments*... arguments) {
  int ierror = MPI_SUCCESS;
  call_procedure(procedure, arguments..., &ierror);
  return ierror;
}

template <class Count>
int create_operation(const MpiFunction& call, Procedure* procedure, int commute, int* op) {
  return guarded(call, [&] {
    const auto made = make<UserOp<Count>>(nullptr, commute != 0);
    made->proxy = [procedure](void* in, void* inout, Count count, MPI_Datatype type) {
      int number = number_of_handle(type);
      call_procedure(procedure, in, inout, &count, &number);
    };
    *op = number_of_handle(Handles<Op>::publish(*made));
  });
}

template <class T>
int create_handler(const MpiFunction& call, Procedure* procedure, int* errhandler) {
  return guarded_at_any_time(call, [&] {
    const auto made = make<UserErrorHandler<T>>(nullptr);
    made->proxy = [procedure](HandleOf<T> handle, int code, const char* /*message*/) {
      int number = number_of_handle(handle);
      call_procedure(procedure, &number, &code);
    };
    *errhandler = number_of_handle(Handles<ErrorHandler>::publish(*made));
  });
}

// The extra state of a generalized request in C. It ends with the free callback.
struct RequestCallbacks {
  static int query(void* state, MPI_Status* status) {
    auto& self = *static_cast<RequestCallbacks*>(state);
    return ierror_of(self.query_fn, &self.extra_state, status);
  }
  static int free(void* state) {
    const std::unique_ptr<RequestCallbacks> self(static_cast<RequestCallbacks*>(state));
    return ierror_of(self->free_fn, &self->extra_state);
  }
  static int cancel(void* state, int complete) {
    auto& self = *static_cast<RequestCallbacks*>(state);
    return ierror_of(self.cancel_fn, &self.extra_state, &complete);
  }

  Procedure* query_fn;
  Procedure* free_fn;
  Procedure* cancel_fn;
  MPI_Aint extra_state;
};

// The extra state of a data representation in C, which lasts as long as the process.
struct RepresentationCallbacks {
  template <class Count, Procedure* RepresentationCallbacks::* conversion>
  static int convert(void* userbuf, MPI_Datatype type, Count count, void* filebuf,
                     MPI_Offset position, void* state) {
    auto& self = *static_cast<RepresentationCallbacks*>(state);
    int number = number_of_handle(type);
    return ierror_of(self.*conversion, userbuf, &number, &count, filebuf, &position,
                     &self.extra_state);
  }
  static int extent(MPI_Datatype type, MPI_Aint* result, void* state) {
    auto& self = *static_cast<RepresentationCallbacks*>(state);
    int number = number_of_handle(type);
    return ierror_of(self.extent_fn, &number, result, &self.extra_state);
  }

  Procedure* read_fn;
  Procedure* write_fn;
  Procedure* extent_fn;
  MPI_Aint extra_state;
};

// Calls a C function with a copy of `callbacks` as its extra state, which it keeps if it succeeds.
template <class Callbacks, class Function>
int hand_over(const Callbacks& callbacks, const Function& function) {
  Callbacks* state = or_die([&] { return new Callbacks(callbacks); });
  const int code = function(state);
  if (code != MPI_SUCCESS) delete state;
  return code;
}

template <class Count, class Register>
int register_representation(Register* in_c, std::string_view name,
                            const RepresentationCallbacks& callbacks) {
  using Callbacks = RepresentationCallbacks;
  auto* read = &Callbacks::convert<Count, &Callbacks::read_fn>;
  auto* write = &Callbacks::convert<Count, &Callbacks::write_fn>;
  if (is_null_conversion(callbacks.read_fn)) read = nullptr;
  if (is_null_conversion(callbacks.write_fn)) write = nullptr;
  return hand_over(callbacks, [&](void* state) {
    return in_c(CString(name).get(), read, write, Callbacks::extent, state);
  });
}

}  // namespace

void pmpi_op_create_(Procedure* user_fn, int* commute, int* op, int* ierror) {
  set_ierror(ierror, create_operation<int>(fn::Op_create, user_fn, *commute, op));
}

void pmpi_op_create_c_f08_(Procedure* user_fn, int* commute, int* op, int* ierror) {
  set_ierror(ierror, create_operation<MPI_Count>(fn::Op_create_c, user_fn, *commute, op));
}

void pmpi_comm_create_errhandler_(Procedure* function, int* errhandler, int* ierror) {
  set_ierror(ierror, create_handler<Comm>(fn::Comm_create_errhandler, function, errhandler));
}

void pmpi_file_create_errhandler_(Procedure* function, int* errhandler, int* ierror) {
  set_ierror(ierror, create_handler<io::File>(fn::File_create_errhandler, function, errhandler));
}

void pmpi_session_create_errhandler_(Procedure* function, int* errhandler, int* ierror) {
  set_ierror(ierror, create_handler<Session>(fn::Session_create_errhandler, function, errhandler));
}

void pmpi_win_create_errhandler_(Procedure* function, int* errhandler, int* ierror) {
  set_ierror(ierror, create_handler<rma::Window>(fn::Win_create_errhandler, function, errhandler));
}

void pmpi_grequest_start_(Procedure* query_fn, Procedure* free_fn, Procedure* cancel_fn,
                          MPI_Aint* extra_state, int* request, int* ierror) {
  using Callbacks = RequestCallbacks;
  HandleResult<MPI_Request> result(request, MPI_REQUEST_NULL);
  const auto start = [&](void* state) {
    return PMPI_Grequest_start(Callbacks::query, Callbacks::free, Callbacks::cancel, state,
                               result.get());
  };
  set_ierror(ierror, hand_over(Callbacks{query_fn, free_fn, cancel_fn, *extra_state}, start));
}

void pmpi_register_datarep_(char* datarep, Procedure* read_fn, Procedure* write_fn,
                            Procedure* extent_fn, MPI_Aint* extra_state, int* ierror,
                            std::size_t datarep_length) {
  set_ierror(ierror, register_representation<int>(PMPI_Register_datarep,
                                                  without_blanks(datarep, datarep_length),
                                                  {read_fn, write_fn, extent_fn, *extra_state}));
}

void pmpi_register_datarep_c_f08_(char* datarep, Procedure* read_fn, Procedure* write_fn,
                                  Procedure* extent_fn, MPI_Aint* extra_state, int* ierror,
                                  std::size_t datarep_length) {
  set_ierror(ierror, register_representation<MPI_Count>(
                         PMPI_Register_datarep_c, without_blanks(datarep, datarep_length),
                         {read_fn, write_fn, extent_fn, *extra_state}));
}

}  // namespace tagline::fortran
