#include "runtime/base/start_keys.hpp"

#include <sys/utsname.h>

#include <cstdlib>

#include "runtime/base/error.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline {
namespace {

// The program can find out the others by itself.
constexpr const char* carried_keys[] = {"maxprocs",
                                        "soft",
                                        "arch",
                                        "file",
                                        "mpi_initial_errhandler",
                                        "mpi_memory_alloc_kinds",
                                        "mpi_assert_memory_alloc_kinds"};

// The largest of a:b:c that is at most `most`. It is negative if there is none.
std::int64_t largest_in_triplet(const std::string& triplet, int most) {
  const auto refuse = [&] {
    fail(ErrorClass::info_value, "'", excerpt(triplet), "' is not valid for soft: use N, ",
         "FIRST:LAST or FIRST:LAST:STEP, with commas between them");
  };
  std::vector<std::int64_t> numbers;
  for (const std::string& part : split(triplet, ':')) {
    const std::int64_t number = parse_integer(trimmed(part)).value_or(INT64_MAX);
    if (number < INT32_MIN || number > INT32_MAX) refuse();
    numbers.push_back(number);
  }
  if (numbers.empty() || numbers.size() > 3) refuse();
  const std::int64_t first = numbers[0];
  const std::int64_t last = numbers.size() > 1 ? numbers[1] : first;
  const std::int64_t step = numbers.size() > 2 ? numbers[2] : 1;
  if (step == 0 || (last != first && (last > first) != (step > 0))) refuse();
  const std::int64_t end = first + (last - first) / step * step;
  const std::int64_t lowest = std::min(first, end);
  const std::int64_t limit = std::min<std::int64_t>(std::max(first, end), most);
  return limit < lowest ? -1 : limit - (limit - lowest) % step;
}

std::string usual_name_of(std::string_view arch) {
  const std::string name = lower_case(arch);
  return is_among(name, "amd64 x86-64") ? "x86_64" : name == "arm64" ? "aarch64" : name;
}

}  // namespace

StartKeys parse_key_file(std::string_view content, const std::string& path) {
  StartKeys keys;
  int number = 0;
  for (const std::string& whole : lines_of(content)) {
    ++number;
    const std::string line = trimmed(whole);
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t equals = line.find('=');
    const std::string key = lower_case(trimmed(line.substr(0, equals)));
    const std::string value = equals == std::string::npos ? "" : trimmed(line.substr(equals + 1));
    if (value.empty() || value.find('\0') != std::string::npos || !is_among(key, start_key_names)) {
      fail(ErrorClass::info_value, path, ":", number, ": '", excerpt(line),
           "' is not valid: write KEY=VALUE, with one of these keys: ", start_key_names);
    }
    if (!keys.emplace(key, value).second) {
      fail(ErrorClass::info_value, path, ":", number, ": ", key, " is given twice");
    }
  }
  return keys;
}

void add_key_file(StartKeys& keys) {
  const auto file = keys.find("file");
  if (file == keys.end()) return;
  keys.merge(parse_key_file(read_text_file(file->second, "file of keys"), file->second));
}

// Tagline starts processes beyond a host's slots too, so it can always start the most allowed.
int settle_count(StartKeys& keys, int maxprocs) {
  if (const auto handler = keys.find("mpi_initial_errhandler"); handler != keys.end()) {
    handler->second = lower_case(handler->second);
    if (!is_among(handler->second, "mpi_errors_are_fatal mpi_errors_abort mpi_errors_return")) {
      fail(ErrorClass::info_value, "the initial error handler '", excerpt(handler->second),
           "' is not mpi_errors_are_fatal, mpi_errors_abort or mpi_errors_return");
    }
  }
  keys["maxprocs"] = text(maxprocs);
  const auto soft = keys.find("soft");
  if (soft == keys.end()) return maxprocs;
  std::int64_t count = -1;
  for (const std::string& triplet : split(soft->second, ',')) {
    count = std::max(count, largest_in_triplet(triplet, maxprocs));
  }
  if (count < 0) {
    fail(ErrorClass::spawn, "soft '", excerpt(soft->second),
         "' allows no number of processes up to ", maxprocs);
  }
  return static_cast<int>(count);
}

void require_own_architecture(std::string_view arch) {
  utsname system{};
  uname(&system);
  if (usual_name_of(arch) == usual_name_of(system.machine)) return;
  fail(ErrorClass::spawn, "the architecture of ", system.nodename, " is ", system.machine, ", not ",
       arch);
}

std::map<std::string, std::string> variables_for(const StartKeys& keys) {
  std::map<std::string, std::string> variables;
  for (const char* key : carried_keys) {
    if (keys.contains(key)) variables[variable_for(key)] = keys.at(key);
  }
  return variables;
}

std::string variable_for(std::string_view key) { return text("TAGLINE_JOB_INFO_", key); }

StartKeys own_start_keys() {
  StartKeys keys;
  for (const char* key : carried_keys) {
    if (const char* value = std::getenv(variable_for(key).c_str())) keys[key] = value;
  }
  return keys;
}

}  // namespace tagline
