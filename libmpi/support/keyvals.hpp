// Attribute keys, and the bodies that communicators, datatypes and windows share for attributes.
// T is the owner's class, which has a member `attributes`.
#pragma once

#include <functional>

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/error_codes.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/base/attributes.hpp"

namespace tagline {

template <>
struct HandleTraits<Keyval> {
  using Handle = int;
  static constexpr HandleKind kind = HandleKind::keyval;
  static constexpr ErrorClass error_class = ErrorClass::keyval;
  static constexpr const char* noun = "attribute key";
  static Handle null() { return MPI_KEYVAL_INVALID; }
};

// Section 19.3.7: for an integer that Fortran has set, C gets a pointer to it.
inline void* as_pointer(const AttributeValue& value) {
  if (const auto* pointer = std::get_if<void*>(&value)) return *pointer;
  return std::visit(
      [](const auto& held) { return const_cast<void*>(static_cast<const void*>(&held)); }, value);
}

template <class T>
class UserKeyval : public Keyval {
 public:
  using CopyFunction = int(HandleOf<T>, int, void*, void*, void*, int*);
  using DeleteFunction = int(HandleOf<T>, int, void*, void*);

  UserKeyval(CopyFunction* copier, DeleteFunction* deleter, void* extra_state)
      : on_copy(copier), on_delete(deleter), extra_state_(extra_state) {}

  std::optional<AttributeValue> copy(Object& owner, const AttributeValue& value) override {
    // The standard ABI's MPI_*_NULL_COPY_FN and MPI_*_DUP_FN are the numbers 0 and 1.
    if (!on_copy) return std::nullopt;
    if (reinterpret_cast<std::uintptr_t>(on_copy) == 1) return value;
    void* copied = nullptr;
    int is_wanted = 0;
    call(copy_proxy ? copy_proxy : on_copy, "an attribute's copy callback", owner, extra_state_,
         as_pointer(value), &copied, &is_wanted);
    if (is_wanted == 0) return std::nullopt;
    // A pointer to Fortran's integer would not outlive the original.
    return copied == as_pointer(value) ? value : copied;
  }

  void discard(Object& owner, const AttributeValue& value) override {
    if (!on_delete) return;
    call(delete_proxy ? delete_proxy : on_delete, "an attribute's delete callback", owner,
         as_pointer(value), extra_state_);
  }

  CopyFunction* const on_copy;
  DeleteFunction* const on_delete;
  // C++ bindings have these called in place of the functions.
  std::function<CopyFunction> copy_proxy;
  std::function<DeleteFunction> delete_proxy;

  // The program may free a key that attributes still use. Its number stays taken and valid until
  // they are gone, since callbacks get it and programs use it in them.
  bool was_freed = false;

 protected:
  template <class Function, class... Rest>
  void call(const Function& function, const char* name, Object& owner, Rest... rest) {
    const TemporaryHandle<T> object(static_cast<T&>(owner));
    const TemporaryHandle<Keyval> key(*this);
    int code = MPI_SUCCESS;
    {
      const Unlocked unlocked;
      code = function(object.handle, key.handle, rest...);
    }
    check_callback(code, name);
  }

 private:
  void* extra_state_;
};

// Takes back the handles of freed keys that no attribute uses any more. `freed` joins them.
void retire_keyvals(Keyval* freed = nullptr);

namespace arg {

template <class T>
UserKeyval<T>& keyval(int handle) {
  auto* key = dynamic_cast<UserKeyval<T>*>(&Handles<Keyval>::get(handle));
  if (!key)
    fail(ErrorClass::keyval, "the attribute key was not made for a ", HandleTraits<T>::noun);
  return *key;
}

}  // namespace arg

template <class T>
int create_keyval(const MpiFunction& call, typename UserKeyval<T>::CopyFunction* on_copy,
                  typename UserKeyval<T>::DeleteFunction* on_delete, int* keyval,
                  void* extra_state) {
  return guarded(call, [&] {
    int& result = arg::out(keyval, "keyval");
    retire_keyvals();
    result = Handles<Keyval>::publish(*make<UserKeyval<T>>(on_copy, on_delete, extra_state));
  });
}

template <class T>
int free_keyval(const MpiFunction& call, int* keyval) {
  return guarded(call, [&] {
    UserKeyval<T>& key = arg::keyval<T>(arg::out(keyval, "keyval"));
    // Delete callbacks often free their key, and then do so once for each attribute.
    if (!std::exchange(key.was_freed, true)) retire_keyvals(&key);
    *keyval = MPI_KEYVAL_INVALID;
  });
}

template <class T>
void set_attribute(T& owner, int keyval, AttributeValue value) {
  owner.attributes.set(owner, arg::keyval<T>(keyval), value);
}

template <class T>
void delete_attribute(T& owner, int keyval) {
  owner.attributes.erase(owner, arg::keyval<T>(keyval));
}

// Hands a value, found or not, to the program as MPI_*_get_attr does.
inline void write_attribute(std::optional<void*> value, void* attribute_val, int* flag) {
  arg::out(flag, "flag") = value ? 1 : 0;
  void*& result = arg::out(static_cast<void**>(attribute_val), "attribute_val");
  if (value) result = *value;
}

template <class T>
void get_attribute(const T& owner, int keyval, void* attribute_val, int* flag) {
  const AttributeValue* value = owner.attributes.find(arg::keyval<T>(keyval));
  write_attribute(value ? std::optional(as_pointer(*value)) : std::nullopt, attribute_val, flag);
}

}  // namespace tagline
