// Datatype handles, and the buffers that they describe.
#pragma once

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "runtime/datatype/gpu_buffer.hpp"
#include "runtime/observe/recent_buffers.hpp"

namespace tagline {

template <>
struct HandleTraits<Datatype> {
  using Handle = MPI_Datatype;
  static constexpr HandleKind kind = HandleKind::datatype;
  static constexpr ErrorClass error_class = ErrorClass::type;
  static constexpr const char* noun = "datatype";
  static Handle null() { return MPI_DATATYPE_NULL; }

  // Null unless the type is predefined and has been used lately.
  static Datatype* cached(Handle handle) {
    const Known& known = known_[place_of(handle)];
    return usually(known.handle == handle) ? known.type : nullptr;
  }
  static Datatype* predefined(Handle handle) {
    Datatype* type = cached(handle);
    return usually(type) ? type : search(handle);
  }
  static std::optional<Handle> predefined_handle(const Datatype& type);

 private:
  // A direct-mapped cache of the predefined handles that the program has used.
  struct Known {
    Handle handle;
    Datatype* type;
  };
  static constexpr int place_bits = 9;
  static inline constinit Known known_[1 << place_bits] = {};

  static std::size_t place_of(Handle handle) {
    return value_of_handle(handle) * 0x9e3779b97f4a7c15 >> (64 - place_bits);
  }
  [[gnu::noinline]] static Datatype* search(Handle handle);
};

namespace arg {

inline Datatype& datatype(MPI_Datatype handle) { return Handles<Datatype>::get(handle); }

// Any type but a custom one.
inline const Datatype& mapped_type(MPI_Datatype handle) {
  const Datatype& type = datatype(handle);
  if (type.is_custom()) fail(ErrorClass::type, "a custom datatype has no size and no type map");
  return type;
}

inline const Datatype& committed_type(MPI_Datatype handle) {
  const Datatype& type = datatype(handle);
  if (!type.is_committed()) [[unlikely]] {
    fail(ErrorClass::type, "the datatype is not committed; call MPI_Type_commit");
  }
  return type;
}

// Throws for a base that cannot be right: MPI_IN_PLACE, or null without absolute displacements.
[[gnu::cold, gnu::noinline]] void check_special_base(const void* base, std::int64_t elements,
                                                     const Datatype& type);

// For a handle that names no committed type. It throws, except that other libraries take
// MPI_DATATYPE_NULL for no elements, and programs have come to pass it.
[[gnu::cold, gnu::noinline]] const Datatype& type_of_nothing(MPI_Count elements,
                                                             MPI_Datatype handle);

// A buffer of which it is not yet known in which memory it lies.
inline Buffer shape(const void* base, MPI_Count elements, MPI_Datatype handle) {
  Buffer buffer{const_cast<void*>(base), count(elements), Handles<Datatype>::find(handle)};
  if (!buffer.type || !buffer.type->is_committed()) [[unlikely]] {
    buffer.type = &type_of_nothing(elements, handle);
  }
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(buffer.count, buffer.type->size(), &bytes)) [[unlikely]] {
    fail(ErrorClass::count, "count ", elements, " makes more bytes than can be addressed");
  }
  if (bytes > observe::RecentBuffers::longest_forgotten) observe::recent_buffers.add(buffer);
  if (!base || base == MPI_IN_PLACE) [[unlikely]] {
    check_special_base(base, buffer.count, *buffer.type);
  }
  return buffer;
}

// The same for any call but a point-to-point one.
inline Buffer mapped_shape(const void* base, MPI_Count elements, MPI_Datatype handle) {
  const Buffer checked = shape(base, elements, handle);
  if (checked.type->is_custom()) [[unlikely]] {
    fail(ErrorClass::type, "a custom datatype can be used only in point-to-point calls");
  }
  return checked;
}

// The buffer of a point-to-point call, which may have a custom type.
inline Buffer message_buffer(const void* base, MPI_Count elements, MPI_Datatype handle) {
  return located(shape(base, elements, handle));
}

// The buffer of any other call.
inline Buffer buffer(const void* base, MPI_Count elements, MPI_Datatype handle) {
  return located(mapped_shape(base, elements, handle));
}

}  // namespace arg
}  // namespace tagline
