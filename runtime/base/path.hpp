// std::filesystem, in forms that never throw.
#pragma once

#include <filesystem>
#include <string>

namespace tagline {

namespace fs = std::filesystem;

inline std::string base_name(const fs::path& path) { return path.filename(); }

inline bool path_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// These two give an empty path on failure.
inline fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}
inline fs::path link_target(const fs::path& link) {
  std::error_code ignored;
  return fs::read_symlink(link, ignored);
}

}  // namespace tagline
