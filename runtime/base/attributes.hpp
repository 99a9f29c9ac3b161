// Attribute caching, shared by communicators, datatypes and windows (MPI 5.0, 7.7).
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <unordered_map>
#include <variant>

#include "runtime/base/object.hpp"

namespace tagline {

// Section 19.3.7: C sets a pointer, and Fortran an integer of an address's size or of the default
// one.
using AttributeValue = std::variant<void*, std::intptr_t, int>;

// A key with the program's callbacks, which throw Error if they fail.
class Keyval : public Object {
 public:
  // The value for a duplicate of `owner`, if it is to have one.
  virtual std::optional<AttributeValue> copy(Object& owner, const AttributeValue& value) = 0;
  virtual void discard(Object& owner, const AttributeValue& value) = 0;
};

// Callbacks may set and erase attributes themselves, so no position is kept across one.
class Attributes {
 public:
  // Null if there is none. The value stays in its place until it is replaced or erased.
  const AttributeValue* find(const Keyval& key) const;
  void set(Object& owner, Keyval& key, AttributeValue value);
  void erase(Object& owner, Keyval& key);
  void copy_to(Object& owner, Attributes& duplicate) const;
  // Newest first, as MPI_Finalize needs for MPI_COMM_SELF.
  void clear(Object& owner);

 private:
  struct Entry {
    Ref<Keyval> key;
    AttributeValue value;
  };
  void add(const Entry& entry);

  std::list<Entry> entries_;
  std::unordered_map<const Keyval*, std::list<Entry>::iterator> places_;
};

}  // namespace tagline
