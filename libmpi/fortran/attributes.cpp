// Attributes and their keys (MPI 5.0, 19.3.7). `Integer` is the type of a value in Fortran: as wide
// as an address, or the default INTEGER in the routines of MPI-1.
#include "libmpi/fortran/irregular_routines.hpp"
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/keyvals.hpp"
#include "libmpi/support/window_arguments.hpp"

namespace tagline::fortran {
namespace {

// A pointer that C has set reads as its address.
template <class Integer>
Integer as_integer(const AttributeValue& value) {
  if (const auto* narrow = std::get_if<int>(&value)) return *narrow;
  if (const auto* wide = std::get_if<std::intptr_t>(&value)) return static_cast<Integer>(*wide);
  return static_cast<Integer>(reinterpret_cast<std::intptr_t>(std::get<void*>(value)));
}

template <class T, class Integer>
class FortranKeyval final : public UserKeyval<T> {
 public:
  using Copy = void(int*, int*, Integer*, Integer*, Integer*, int*, int*);
  using Delete = void(int*, int*, Integer*, Integer*, int*);

  FortranKeyval(Procedure* copier, Procedure* deleter, Integer state)
      : UserKeyval<T>(nullptr, nullptr, nullptr),
        copy_(reinterpret_cast<Copy*>(copier)),
        delete_(reinterpret_cast<Delete*>(deleter)),
        state_(state) {}

  std::optional<AttributeValue> copy(Object& owner, const AttributeValue& value) override {
    auto original = as_integer<Integer>(value);
    Integer copied = 0;
    int is_wanted = 0;
    call_back(copy_, "an attribute's copy callback", owner, &state_, &original, &copied,
              &is_wanted);
    if (is_wanted == 0) return std::nullopt;
    // A pointer that was only passed through is still one for C.
    return copied == as_integer<Integer>(value) ? value : copied;
  }

  void discard(Object& owner, const AttributeValue& value) override {
    auto original = as_integer<Integer>(value);
    call_back(delete_, "an attribute's delete callback", owner, &original, &state_);
  }

 private:
  template <class Function, class... Rest>
  void call_back(Function* function, const char* name, Object& owner, Rest... rest) {
    const auto by_reference = [&](HandleOf<T> handle, int keyval) {
      int number = number_of_handle(handle);
      int ierror = MPI_SUCCESS;
      function(&number, &keyval, rest..., &ierror);
      return ierror;
    };
    this->call(by_reference, name, owner);
  }

  Copy* copy_;
  Delete* delete_;
  Integer state_;
};

template <class T, class Integer>
int create_key(const MpiFunction& call, Procedure* copier, Procedure* deleter, int* keyval,
               Integer state) {
  return guarded(call, [&] {
    retire_keyvals();
    *keyval = Handles<Keyval>::publish(*make<FortranKeyval<T, Integer>>(copier, deleter, state));
  });
}

// The C constant of a predefined key. MPICH's Fortran constants are one more.
std::optional<int> predefined_key(int keyval) {
  const int shift = std::string_view(abi::name) == "mpich" ? 1 : 0;
  for (const int key : {MPI_TAG_UB, MPI_HOST, MPI_IO, MPI_WTIME_IS_GLOBAL, MPI_APPNUM,
                        MPI_UNIVERSE_SIZE, MPI_LASTUSEDCODE, MPIX_FT, MPI_WIN_BASE, MPI_WIN_SIZE,
                        MPI_WIN_DISP_UNIT, MPI_WIN_CREATE_FLAVOR, MPI_WIN_MODEL}) {
    if (keyval == key || keyval == key + shift) return key;
  }
  return std::nullopt;
}

// C gets a pointer to each predefined value, except to a window's base.
MPI_Aint predefined_value(int key, void* given_to_c) {
  if (key == MPI_WIN_BASE) return reinterpret_cast<MPI_Aint>(given_to_c);
  return key == MPI_WIN_SIZE ? *static_cast<MPI_Aint*>(given_to_c) : *static_cast<int*>(given_to_c);
}

// Errors are raised on a communicator or a window, but not on a datatype.
template <class T, class Body>
int on_owner(const MpiFunction& call, HandleOf<T> handle, const Body& body) {
  if constexpr (std::is_same_v<T, Datatype>) {
    return guarded(call, [&] { body(arg::datatype(handle)); });
  } else {
    return guarded(call, handle, body);
  }
}

template <class T, class Integer>
int get_value(const MpiFunction& call, int (*in_c)(HandleOf<T>, int, void*, int*), int number,
              int keyval, Integer* value, int* flag) {
  const auto handle = handle_with_number<HandleOf<T>>(number);
  if (const auto key = predefined_key(keyval)) {
    void* pointer = nullptr;
    const int code = in_c(handle, *key, &pointer, flag);
    if (code == MPI_SUCCESS && *flag)
      *value = static_cast<Integer>(predefined_value(*key, pointer));
    return code;
  }
  return on_owner<T>(call, handle, [&](T& owner) {
    const AttributeValue* found = owner.attributes.find(arg::keyval<T>(keyval));
    *flag = found ? 1 : 0;
    if (found) *value = as_integer<Integer>(*found);
  });
}

template <class T>
int set_value(const MpiFunction& call, int number, int keyval, AttributeValue value) {
  return on_owner<T>(call, handle_with_number<HandleOf<T>>(number), [&](T& owner) {
    if (predefined_key(keyval))
      fail(ErrorClass::keyval, "a predefined attribute cannot be changed");
    set_attribute(owner, keyval, value);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define CREATE_KEYVAL(routine, function, T, Integer)                                        \
  void routine(Procedure* copier, Procedure* deleter, int* keyval, Integer* extra_state,    \
               int* ierror) {                                                               \
    set_ierror(ierror, create_key<T>(fn::function, copier, deleter, keyval, *extra_state)); \
  }
#define GET_ATTR(routine, function, T, Integer)                                                    \
  void routine(int* owner, int* keyval, Integer* value, int* flag, int* ierror) {                  \
    set_ierror(ierror, get_value<T>(fn::function, PMPI_##function, *owner, *keyval, value, flag)); \
  }
#define SET_ATTR(routine, function, T, Integer)                              \
  void routine(int* owner, int* keyval, Integer* value, int* ierror) {       \
    set_ierror(ierror, set_value<T>(fn::function, *owner, *keyval, *value)); \
  }
// NOLINTEND(bugprone-macro-parentheses)

CREATE_KEYVAL(pmpi_comm_create_keyval_, Comm_create_keyval, Comm, MPI_Aint)
CREATE_KEYVAL(pmpi_type_create_keyval_, Type_create_keyval, Datatype, MPI_Aint)
CREATE_KEYVAL(pmpi_win_create_keyval_, Win_create_keyval, rma::Window, MPI_Aint)
CREATE_KEYVAL(pmpi_keyval_create_, Keyval_create, Comm, int)

GET_ATTR(pmpi_comm_get_attr_, Comm_get_attr, Comm, MPI_Aint)
GET_ATTR(pmpi_type_get_attr_, Type_get_attr, Datatype, MPI_Aint)
GET_ATTR(pmpi_win_get_attr_, Win_get_attr, rma::Window, MPI_Aint)
GET_ATTR(pmpi_attr_get_, Attr_get, Comm, int)

SET_ATTR(pmpi_comm_set_attr_, Comm_set_attr, Comm, MPI_Aint)
SET_ATTR(pmpi_type_set_attr_, Type_set_attr, Datatype, MPI_Aint)
SET_ATTR(pmpi_win_set_attr_, Win_set_attr, rma::Window, MPI_Aint)
SET_ATTR(pmpi_attr_put_, Attr_put, Comm, int)

}  // namespace tagline::fortran
