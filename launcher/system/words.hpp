// Lists of words as a new process takes them.
#pragma once

#include "runtime/base/words.hpp"

namespace tagline::launcher {

// The null-terminated form that execve takes. It points into the words.
inline std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace tagline::launcher
