// Under another launcher each record is a memfd of its rank. When the ranks cannot gather theirs,
// one process finds those of its host through /proc.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/words.hpp"
#include "runtime/report/report.hpp"

namespace tagline::report {

class Salvage {
 public:
  // As the job starts. `memory_name` is that of each of its memfds.
  Salvage(Files files, std::string memory_name);
  // For `mpiexec --salvage`, which does the work for a rank that is in a signal handler.
  static std::optional<Salvage> from_arguments(const Words& arguments);
  Words arguments() const;

  const Files& files() const { return files_; }
  std::vector<Descriptor> open_records() const;
  // Gives the summary.
  std::string write(const std::vector<Descriptor>& records) const;
  // For a job that ends early. Of all the ranks that call it, the first writes. The others wait for
  // that, since their end would bring the launcher's SIGKILL, and get no summary.
  std::optional<std::string> write_once() const;

 private:
  Salvage() = default;
  const std::string& first_file() const {
    return files_.profile.empty() ? files_.trace : files_.profile;
  }

  Files files_;
  std::string memory_name_;
  std::string old_stamp_;  // Of the first file, as an earlier job may have left it.
};

}  // namespace tagline::report
