// What an executable asks of the dynamic loader.
#pragma once

#include <string>

#include "runtime/base/words.hpp"

namespace tagline::launcher {

struct LoaderNeeds {
  Words libraries;
  // The DT_RPATH, which is searched before LD_LIBRARY_PATH, with $ORIGIN filled in.
  Words first_directories;
  // An ELF file of another word size, which can load none of our libraries.
  bool is_foreign = false;
};

// Empty for a script, a static executable, and a file that is damaged or cannot be read.
LoaderNeeds read_loader_needs(const std::string& path);

}  // namespace tagline::launcher
