// Handles. One that Tagline makes is a number in a table, so a freed or made-up handle is an MPI
// error and not a crash. Predefined ones are compared by value and never dereferenced.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "abi.hpp"
#include "libmpi/support/loaded_libraries.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/function_ref.hpp"
#include "runtime/base/hints.hpp"
#include "runtime/base/object.hpp"
#include "runtime/check/hooks.hpp"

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

// The low bits of a number are the index of its slot, and the others count the slot's generations.
// So a number that has been freed names nothing until millions of others have been given out.
class HandleTable {
 public:
  static constexpr int number_bits = 26;

  Object* find(std::uintptr_t number) const {
    const Slot& slot = slots_[number & mask_];
    return usually(slot.number == number) ? slot.object : nullptr;
  }

  // Gives the program one more handle to the object. All of them have the same value.
  [[gnu::always_inline]] std::uint32_t add(Object& object) {
    if (object.slot() != 0) [[unlikely]] {
      std::uint32_t& others = slots_[object.slot() & mask_].others;
      if (others != saturated) ++others;
      return object.slot();
    }
    if (first_free_ == 0) refill();
    Slot& slot = slots_[first_free_];
    first_free_ = std::exchange(slot.others, 0);
    slot.object = &object;
    object.retain();
    object.set_slot(slot.number);
    return slot.number;
  }

  bool has_several(const Object& object) const { return slots_[object.slot() & mask_].others > 0; }

  // Every completed request comes here, and GCC inlines it only in some translation units.
  [[gnu::always_inline]] void remove(const Object& object) {
    if (std::uint32_t& others = slots_[object.slot() & mask_].others; rarely(others > 0)) {
      if (others != saturated) --others;
      return;
    }
    vacate(object);
    object.release();
  }

  // Makes all handles to some objects invalid. The objects are never destroyed.
  void invalidate(FunctionRef<bool(Object&)> has_ended);

 private:
  static constexpr std::uint32_t number_mask = (1U << number_bits) - 1;
  static constexpr std::uint32_t saturated = UINT32_MAX;

  struct Slot {
    Object* object;
    std::uint32_t number;
    std::uint32_t others;  // The handles besides the first. Of a free slot, the next free one.
  };

  // A slot that has been through all its generations rests while the others go through theirs.
  void vacate(const Object& object) {
    const std::uint32_t index = object.slot() & mask_;
    const std::uint32_t next = object.slot() + mask_ + 1;
    object.set_slot(0);
    if (usually(next <= number_mask)) {
      slots_[index] = {nullptr, next, std::exchange(first_free_, index)};
    } else {
      slots_[index] = {nullptr, index, std::exchange(first_resting_, index)};
      ++resting_;
    }
  }
  [[gnu::cold, gnu::noinline]] void refill();

  static inline constinit Slot no_slot{};

  Slot* slots_ = &no_slot;  // Slot 0 stays empty.
  std::uint32_t mask_ = 0;
  std::uint32_t first_free_ = 0;
  std::uint32_t first_resting_ = 0;
  std::uint32_t resting_ = 0;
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
  // The checks have more to say of a request or message that is left over.
  static constexpr bool may_leak =
      Traits::kind != HandleKind::request && Traits::kind != HandleKind::message;
  static constexpr std::uint32_t first_value =
      abi::dynamic_handle_prefix | static_cast<std::uint32_t>(Traits::kind)
                                       << HandleTable::number_bits;

 public:
  // Null if the handle names no object.
  static T* find(Handle handle) {
    const std::uintptr_t number = value_of_handle(handle) - first_value;
    if constexpr (has_predefined) {
      if (usually(number >> HandleTable::number_bits != 0)) return Traits::predefined(handle);
    }
    return static_cast<T*>(table().find(number));
  }

  static T& get(Handle handle) {
    T* object = find(handle);
    if (rarely(!object)) refuse(handle);
    return *object;
  }

  // A handle that the program now has to free, unless the object is predefined.
  static Handle publish(const T& object) {
    if constexpr (has_predefined) {
      if (const std::optional<Handle> fixed = Traits::predefined_handle(object)) return *fixed;
    }
    if (may_leak && rarely(check::is_on) && object.slot() == 0) check::made(object, Traits::noun);
    return handle_with_value<Handle>(first_value + table().add(const_cast<T&>(object)));
  }
  static Handle publish_or_null(const Ref<T>& object) {
    return object ? publish(*object) : Traits::null();
  }

  // Of an object that the program holds at least one handle to.
  static bool has_several(const T& object) { return table().has_several(object); }

  // Takes back one handle that publish() gave. The object lives on while anything else uses it.
  static void withdraw(const T& object) {
    if (object.slot() == 0) return;
    if (may_leak && rarely(check::is_on) && !has_several(object)) check::freed(object);
    table().remove(object);
  }

  template <class Predicate>
  static void invalidate(const Predicate& has_ended) {
    table().invalidate([&](Object& object) { return has_ended(static_cast<T&>(object)); });
  }

 private:
  static HandleTable& table() { return handle_tables[static_cast<int>(Traits::kind)]; }

  [[noreturn, gnu::cold, gnu::noinline]] static void refuse(Handle handle) {
    fail(Traits::error_class, "the ", Traits::noun, " handle is ",
         handle == Traits::null() ? "null" : "not valid; " + why_a_handle_may_be_invalid());
  }
};

// A handle for the length of a callback, even if the program has freed its own.
template <class T>
class TemporaryHandle {
 public:
  explicit TemporaryHandle(const T& object)
      : object_(&object), handle(Handles<T>::publish(object)) {}
  TemporaryHandle(const TemporaryHandle&) = delete;
  TemporaryHandle& operator=(const TemporaryHandle&) = delete;
  ~TemporaryHandle() { Handles<T>::withdraw(*object_); }

 private:
  Ref<const T> object_;

 public:
  HandleOf<T> handle;
};

}  // namespace tagline
