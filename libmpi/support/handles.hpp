// Handles. One that Tagline makes is an index into a table, so a freed or made-up handle is an MPI
// error and not a crash. Predefined ones are compared by value and never dereferenced.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "abi.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/object.hpp"

namespace tagline {

enum class HandleKind : std::uint8_t {
  comm = 1,
  group,
  datatype,
  op,
  error_handler,
  request,
  message,
  info,
  session,
  window,
  file,
  keyval,
  count
};

// Specialised for each class T that has handles, with:
//   Handle, kind, error_class, noun    constants
//   Handle null()
//   T* predefined(Handle)                              optional; null if it names no such object
//   std::optional<Handle> predefined_handle(const T&)  with the above
template <class T>
struct HandleTraits;

template <class T>
using HandleOf = typename HandleTraits<T>::Handle;

class HandleTable {
 public:
  static constexpr int index_bits = 26;

  Object* find(std::uintptr_t index) const {
    if (index >= size_) [[unlikely]] {
      return nullptr;
    }
    return slots_[index].object;
  }

  // Gives the program one more handle to the object. All of them have the same value.
  std::uint32_t add(Object& object) {
    if (object.slot() != 0) [[unlikely]] {
      ++slots_[object.slot()].handles;
      return object.slot();
    }
    if (first_free_ == 0) grow();
    const std::uint32_t index = first_free_;
    first_free_ = slots_[index].next_free;
    slots_[index] = {&object, 1, 0};
    object.retain();
    object.set_slot(index);
    return index;
  }

  std::uint32_t count(const Object& object) const { return slots_[object.slot()].handles; }

  void remove(const Object& object) {
    const std::uint32_t index = object.slot();
    if (--slots_[index].handles > 0) [[unlikely]] {
      return;
    }
    slots_[index] = {nullptr, 0, first_free_};
    first_free_ = index;
    object.set_slot(0);
    object.release();
  }

 private:
  struct Slot {
    Object* object;
    std::uint32_t handles;
    std::uint32_t next_free;
  };
  [[gnu::cold]] void grow();

  Slot* slots_ = nullptr;  // Slot 0 stays empty.
  std::uint32_t size_ = 0;
  std::uint32_t first_free_ = 0;
};

inline constinit HandleTable handle_tables[static_cast<int>(HandleKind::count)];

template <class Handle>
std::uintptr_t value_of_handle(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<std::uintptr_t>(handle);
  } else {
    return static_cast<std::uint32_t>(handle);
  }
}

template <class Handle>
Handle handle_with_value(std::uint32_t value) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<Handle>(std::uintptr_t{value});
  } else {
    return static_cast<Handle>(value);
  }
}

// The handles of one class of objects.
template <class T>
class Handles {
  using Traits = HandleTraits<T>;
  using Handle = HandleOf<T>;
  static constexpr bool has_predefined = requires(Handle handle) { Traits::predefined(handle); };
  static constexpr std::uint32_t first_value =
      abi::dynamic_handle_prefix | static_cast<std::uint32_t>(Traits::kind)
                                       << HandleTable::index_bits;

 public:
  // Null if the handle names no object.
  static T* find(Handle handle) {
    const std::uintptr_t index = value_of_handle(handle) - first_value;
    if constexpr (has_predefined) {
      if (index >> HandleTable::index_bits != 0) [[likely]] {
        return Traits::predefined(handle);
      }
    }
    return static_cast<T*>(table().find(index));
  }

  static T& get(Handle handle) {
    T* object = find(handle);
    if (!object) [[unlikely]] {
      refuse(handle);
    }
    return *object;
  }

  // A handle that the program now has to free, unless the object is predefined.
  static Handle publish(const T& object) {
    if constexpr (has_predefined) {
      if (const std::optional<Handle> fixed = Traits::predefined_handle(object)) return *fixed;
    }
    return handle_with_value<Handle>(first_value + table().add(const_cast<T&>(object)));
  }
  static Handle publish_or_null(const Ref<T>& object) {
    return object ? publish(*object) : Traits::null();
  }

  // How many handles the program holds to an object that it has at least one to.
  static std::uint32_t count(const T& object) { return table().count(object); }

  // Takes back one handle that publish() gave. The object lives on while anything else uses it.
  static void withdraw(const T& object) {
    if (object.slot() != 0) table().remove(object);
  }

 private:
  static HandleTable& table() { return handle_tables[static_cast<int>(Traits::kind)]; }

  [[noreturn, gnu::cold, gnu::noinline]] static void refuse(Handle handle) {
    fail(Traits::error_class, "the ", Traits::noun, " handle is ",
         handle == Traits::null() ? "null" : "not valid; perhaps it was freed");
  }
};

// A handle for the length of a callback, even if the program has freed its own.
template <class T>
class LentHandle {
 public:
  explicit LentHandle(const T& object) : object_(&object), handle(Handles<T>::publish(object)) {}
  LentHandle(const LentHandle&) = delete;
  LentHandle& operator=(const LentHandle&) = delete;
  ~LentHandle() { Handles<T>::withdraw(*object_); }

 private:
  Ref<const T> object_;

 public:
  HandleOf<T> handle;
};

}  // namespace tagline
