// Tagline takes a signal only if the program and its runtime have left it alone.
#pragma once

#include <csignal>

namespace tagline::observe {

inline bool has_handler(int signal, void (*handler)(int)) {
  struct sigaction present{};
  return sigaction(signal, nullptr, &present) == 0 && present.sa_handler == handler;
}

}  // namespace tagline::observe
