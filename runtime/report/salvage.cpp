#include "runtime/report/salvage.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text.hpp"
#include "runtime/report/record.hpp"

namespace tagline::report {
namespace {

constexpr const char* salvage_option = "--salvage";

// It changes when the file is written. A file server's clock need not agree with this host's.
std::string stamp_of(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || file.st_size == 0) return "";
  return text(file.st_mtim.tv_sec, ".", file.st_mtim.tv_nsec);
}

}  // namespace

Salvage::Salvage(Files files, std::string memory_name)
    : files_(std::move(files)),
      memory_name_(std::move(memory_name)),
      old_stamp_(stamp_of(first_file())) {}

std::optional<Salvage> Salvage::from_arguments(const Words& arguments) {
  if (arguments.size() != 5 || arguments[0] != salvage_option) return {};
  Salvage salvage;
  salvage.files_ = {arguments[1], arguments[2]};
  salvage.memory_name_ = arguments[3];
  salvage.old_stamp_ = arguments[4];
  return salvage;
}

Words Salvage::arguments() const {
  return {salvage_option, files_.profile, files_.trace, memory_name_, old_stamp_};
}

std::vector<Descriptor> Salvage::open_records() const {
  const std::string wanted = text("/memfd:", memory_name_, " (deleted)");
  std::vector<Descriptor> records;
  for (const int process : numbered_entries("/proc")) {
    for (const int descriptor : numbered_entries(text("/proc/", process, "/fd"))) {
      const std::string link = text("/proc/", process, "/fd/", descriptor);
      if (link_target(link) != wanted) continue;
      records.emplace_back(open(link.c_str(), O_RDONLY | O_CLOEXEC));
      break;
    }
  }
  return records;
}

std::string Salvage::write(const std::vector<Descriptor>& records) const {
  std::vector<std::string> contents;
  contents.reserve(records.size());
  for (const Descriptor& record : records) contents.push_back(read_record(record.get()));
  return write_files(files_, std::move(contents)).summary;
}

std::optional<std::string> Salvage::write_once() const {
  const Descriptor lock(open(first_file().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    flock(lock.get(), LOCK_EX);
    return {};
  }
  if (stamp_of(first_file()) != old_stamp_) return {};
  return write(open_records());
}

}  // namespace tagline::report
