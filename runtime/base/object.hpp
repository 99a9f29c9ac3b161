// Shared ownership of the objects that handles name. Counts are plain integers, because the engine
// lock already keeps other threads out.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace tagline {

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  void retain() const { ++references_; }
  void release() const {
    if (--references_ == 0) delete this;
  }
  bool is_shared() const { return references_ > 1; }

  // The object's number in its handle table; zero while the program holds no handle to it.
  std::uint32_t slot() const { return slot_; }
  void set_slot(std::uint32_t slot) const { slot_ = slot; }

 private:
  mutable std::uint64_t references_ = 0;
  mutable std::uint32_t slot_ = 0;
};

// An owning pointer to an Object. Any plain pointer to one can be turned into another owner. Only
// reaching the T needs its definition, so a lower layer can hold the state of a higher one by name.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* object) : object_(object) {
    if (object_) object_->retain();
  }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class U>
  Ref(Ref<U> other) : object_(static_cast<T*>(other.detach())) {
    static_assert(std::is_convertible_v<U*, T*>);
  }
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_) object_->release();
  }

  T* get() const { return static_cast<T*>(const_cast<Object*>(object_)); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }
  explicit operator bool() const { return object_ != nullptr; }
  bool holds(const Object* object) const { return object_ == object; }

  // Hands this reference to the caller, who must release() it.
  T* detach() {
    T* object = get();
    object_ = nullptr;
    return object;
  }

 private:
  const Object* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

// For state that is made at its first use.
template <class T, class... Arguments>
T& get_or_make(Ref<T>& place, Arguments&&... arguments) {
  if (!place) place = make<T>(std::forward<Arguments>(arguments)...);
  return *place;
}

}  // namespace tagline
