// The program chooses its signal mask, floating-point environment and locale. Each of these guards
// hides some of that, for one scope, from library code that was written for the defaults.
#pragma once

#include <cfenv>
#include <clocale>
#include <csignal>
#include <vector>

#include "runtime/base/descriptor.hpp"

namespace tagline {

// A thread that is started meanwhile takes none of the program's signals.
class SignalsBlocked {
 public:
  SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

 private:
  sigset_t before_{};
};

// No floating-point exception traps, or shows in the program's flags afterwards.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint();
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint();

 private:
  std::fenv_t before_{};
};

// For a library's start. Its thread reads numbers with a decimal point too, and a descriptor that
// it opens does not take the place of a standard stream that the program has closed.
class DefaultProcessState {
 public:
  DefaultProcessState();
  DefaultProcessState(const DefaultProcessState&) = delete;
  DefaultProcessState& operator=(const DefaultProcessState&) = delete;
  ~DefaultProcessState();

 private:
  DefaultFloatingPoint arithmetic_;
  std::vector<Descriptor> placeholders_;
  locale_t before_;
};

}  // namespace tagline
