#include "libmpi/support/info_arguments.hpp"

#include <sys/utsname.h>

#include <cstdlib>
#include <filesystem>

#include "libmpi/support/process_state.hpp"
#include "libmpi/support/start_info.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/words.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/gpu/memory_kinds.hpp"

namespace tagline {
namespace {

Words own_command_line() {
  Words words = split(read_kernel_file("/proc/self/cmdline"), '\0');
  if (!words.empty()) words.pop_back();
  return words;
}

std::string job_size() {
  if (Engine::is_open()) return text(Engine::current().job().size);
  const char* size = std::getenv("PMI_SIZE");
  return size ? size : "1";
}

}  // namespace

Ref<Info> describe_environment(int argc, char** argv) {
  auto info = make<Info>();
  // Programs read values into buffers of MPI_MAX_INFO_VAL bytes.
  const auto set = [&](const char* key, std::string_view value) {
    if (!value.empty()) info->set(key, value.substr(0, MPI_MAX_INFO_VAL - 1));
  };
  const auto words =
      argc > 0 && argv ? std::vector<std::string>(argv, argv + argc) : own_command_line();
  std::string arguments;
  for (std::size_t i = 1; i < words.size(); ++i) arguments += text(i > 1 ? " " : "", words[i]);
  if (!words.empty()) set("command", words.front());
  set("argv", arguments);
  set("maxprocs", job_size());
  utsname system{};
  uname(&system);
  set("host", system.nodename);
  set("arch", system.machine);
  std::error_code unknown;  // It leaves the path empty.
  set("wdir", std::filesystem::current_path(unknown).native());
  set("mpi_initial_errhandler", "mpi_errors_are_fatal");
  set("mpi_memory_alloc_kinds", memory_kinds_for(""));
  for (const auto& [key, value] : start_keys()) set(key.c_str(), value);
  return info;
}

Info& environment_info() {
  Ref<Info>& info = process_state().environment_info;
  if (!info) info = describe_environment(0, nullptr);
  return *info;
}

}  // namespace tagline
