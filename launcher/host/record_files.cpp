#include "launcher/host/record_files.hpp"

#include <fcntl.h>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/text.hpp"
#include "runtime/report/record.hpp"

namespace tagline::launcher {

std::string RecordFiles::path_of(ProcessId process) const {
  return text(folder_, "/record.", process);
}

std::string RecordFiles::add_process(ProcessId process) {
  uncollected_.insert(process);
  return text("TAGLINE_JOB_RECORD=", path_of(process));
}

void RecordFiles::collect(ProcessId process) {
  constexpr std::size_t longest_piece = 1 << 20;
  if (uncollected_.erase(process) == 0) return;
  const Descriptor file(open(path_of(process).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW));
  const std::string record = report::read_record(file.get());
  for (std::size_t start = 0; start < record.size(); start += longest_piece) {
    events_.recorded(process, std::string_view(record).substr(start, longest_piece));
  }
}

void RecordFiles::collect_all() {
  while (!uncollected_.empty()) collect(*uncollected_.begin());
}

}  // namespace tagline::launcher
