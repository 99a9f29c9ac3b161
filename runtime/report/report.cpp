#include "runtime/report/report.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/path.hpp"
#include "runtime/report/formats.hpp"

namespace tagline::report {
namespace {

using Write = FunctionRef<void(std::string_view)>;

std::string absolute_path(const std::string& path) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(path, failure);
  return failure ? path : absolute.string();
}

// Empty if it can.
std::string why_unwritable(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    const Descriptor made(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!made) return system_reason(errno);
    unlink(real_path(path).c_str());
    return "";
  }
  if (S_ISDIR(file.st_mode)) return system_reason(EISDIR);
  if (access(path.c_str(), W_OK) != 0) return system_reason(errno);
  // As in "mpiexec --trace ./solver input". Some file systems call every file executable.
  const bool is_named_as_output = path.ends_with(".json") || path.ends_with(".html");
  return S_ISREG(file.st_mode) && (file.st_mode & S_IXUSR) != 0 && !is_named_as_output
             ? "it is a program"
             : "";
}

// Gives errno, or zero.
int write_output(const std::string& path, FunctionRef<void(Write)> produce) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "we"), std::fclose);
  if (!file) return errno;
  int error = 0;
  produce([&](std::string_view piece) {
    if (error == 0 && std::fwrite(piece.data(), 1, piece.size(), file.get()) != piece.size())
      error = errno;
  });
  return std::fclose(file.release()) != 0 && error == 0 ? errno : error;
}

}  // namespace

Files Files::named_in(const Settings& settings) {
  return {absolute_path(settings.text(Setting::profile)),
          absolute_path(settings.text(Setting::trace))};
}

void Files::check() const {
  for (const auto& [path, what] : {std::pair(profile, "profile"), std::pair(trace, "trace")}) {
    const std::string reason = path.empty() ? "" : why_unwritable(path);
    if (!reason.empty())
      fail(ErrorClass::io, "cannot write the ", what, " to ", path, ": ", reason);
  }
  if (!trace.empty() && fs::path(profile).lexically_normal() == fs::path(trace).lexically_normal())
    fail(ErrorClass::arg, "the profile and the trace cannot both go to ", trace);
}

Outcome write_files(const Files& files, std::vector<std::string> records) {
  std::vector<Record> parsed;
  for (std::string& bytes : records) {
    if (auto record = Record::parse(std::exchange(bytes, {}))) parsed.push_back(std::move(*record));
  }
  if (parsed.empty()) {
    return {text("there is no ", files.profile.empty() ? "trace" : "profile",
                 ", since no rank has started Tagline's MPI and left a record in /dev/shm")};
  }
  const Profile profile(parsed);
  Outcome outcome;
  std::string whereabouts;
  const auto save = [&](const char* what, const std::string& path, const auto& produce) {
    const int error = write_output(path, produce);
    whereabouts += whereabouts.empty() ? "" : "; ";
    whereabouts += error == 0
                       ? text("the ", what, " is in ", path)
                       : text("cannot write the ", what, " to ", path, ": ", system_reason(error));
    outcome.is_written &= error == 0;
  };
  if (!files.profile.empty()) {
    const std::string content =
        lower_case(files.profile).ends_with(".json") ? json_of(profile) : page_of(profile);
    save("profile", files.profile, [&](Write write) { write(content); });
    outcome.summary = join(summary_of(profile), '\n') + "\n  ";
  }
  if (!files.trace.empty()) {
    save("trace", files.trace, [&](Write write) { write_trace(profile, write); });
    if (std::ranges::any_of(parsed, [](const Record& one) { return one.header.trace_is_full; }))
      whereabouts += "; it ends early, see TAGLINE_TRACE_EVENTS";
  }
  outcome.summary += whereabouts;
  return outcome;
}

}  // namespace tagline::report
