// UCX has no setting for several things that a library in another program's process must get right.
// So some of the calls that its libraries make of libc, and of each other, are led through
// functions of Tagline's. Each of those goes on to the function that it stands in for.
#pragma once

#include <string_view>

namespace tagline {

class Imports {
 public:
  // Those of the library that holds `function`.
  template <class Function>
  explicit Imports(Function* function) : function_(reinterpret_cast<void*>(function)) {}

  // Does nothing if the library never calls `name`. Throws if the call cannot be changed.
  template <class Function>
  void redirect(std::string_view name, Function* replacement) const {
    overwrite(name, reinterpret_cast<void*>(replacement));
  }

 private:
  void overwrite(std::string_view name, void* replacement) const;

  void* function_;
};

}  // namespace tagline
