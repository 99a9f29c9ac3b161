#include "launcher/command/information.hpp"

#include "launcher/command/option_table.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/text.hpp"
#include "runtime/config.hpp"

namespace tagline::launcher {
namespace {

std::string describe_libraries() {
  const Installation installation = Installation::of_this_program();
  std::string lines;
  for (const AbiLibrary& library : abi_libraries) {
    std::string abi = library.abi;
    abi.resize(10, ' ');
    const std::string path = installation.path_of(library);
    lines += text("  ", abi, path, path_exists(path) ? "\n" : " (not installed)\n");
  }
  return lines;
}

std::string describe_settings() {
  const Environment environment = current_environment();
  std::string lines;
  for (const SettingDefinition& setting : setting_definitions()) {
    const std::string value = value_of(environment, setting.variable);
    lines +=
        text("  ", setting.variable, "=",
             value.empty() ? setting.fallback : text(value, " (default ", setting.fallback, ")"),
             "\n      ", setting.meaning,
             *setting.choices ? text(" (one of: ", setting.choices, ")") : "", "\n");
  }
  return lines;
}

}  // namespace

std::string version_text() { return "mpiexec (Tagline) " TAGLINE_VERSION "\n"; }

std::string help_text() {
  return text(
      "Usage: mpiexec [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...\n"
      "Runs an MPI job, as in: mpiexec -n 4 ./solver input.dat\n\n",
      describe_options(),
      "\nOptions take one dash or two. The exit status is that of the first failure.\n"
      "See mpiexec(1) for more.\n");
}

std::string info_text() {
  return text(version_text(),
              "Built against UCX " TAGLINE_UCX_VERSION " in " TAGLINE_UCX_LIBDIR "\n",
              "\nABI libraries:\n", describe_libraries(), "\nSettings:\n", describe_settings());
}

}  // namespace tagline::launcher
