#include "runtime/transport/ucx/config.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <ucs/type/init_once.h>
#include "runtime/base/engine_lock.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/text.hpp"
#include "runtime/gpu/driver.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

constexpr std::string_view prefix = "UCX_";
constexpr int ipc_namespace = 0;  // As UCX numbers the kinds.

// Under the engine lock.
UcxConfig* current = nullptr;
Words* files_opened = nullptr;

const UcxConfig* callers_config() { return engine_lock.is_held() ? current : nullptr; }

bool means_yes(const std::string& value) { return is_among(lower_case(value), "y yes on 1"); }

}  // namespace

struct UcxConfig::Calls {
  // The copy is safe from another thread's setenv(), too.
  static const char* get_variable(const char* name) noexcept {
    const UcxConfig* config = callers_config();
    if (!config || !std::string_view(name).starts_with(prefix)) return std::getenv(name);
    const auto found = config->variables_.find(name);
    return found == config->variables_.end() ? nullptr : found->second.c_str();
  }

  static FILE* open_file(const char* path, const char* mode) noexcept {
    FILE* file = std::fopen(path, mode);
    if (file && callers_config() && files_opened) files_opened->emplace_back(path);
    return file;
  }

  static void load_modules(const char* framework, const char* modules, void* once,
                           unsigned flags) noexcept {
    const UcxConfig* config = callers_config();
    if (!config || !config->modules_) return ucx.ucs_load_modules(framework, modules, once, flags);
    const Modules& wanted = *config->modules_;
    if (!wanted.others && wanted.gpu.empty()) return;
    const std::string chosen = or_die([&] {
      Words names = split(modules, ':');
      std::erase_if(names, [&](const std::string& name) {
        const bool is_for_gpu =
            std::ranges::find(gpu::vendors, name, &gpu::Vendor::name) != std::end(gpu::vendors);
        return name != wanted.gpu && (is_for_gpu || !wanted.others);
      });
      return join(names, ':');
    });
    static ucs_init_once_t own_once = UCS_INIT_ONCE_INITIALIZER;
    ucx.ucs_load_modules(framework, chosen.c_str(), &own_once, flags);
  }

  static int is_default_namespace(int kind) noexcept {
    const UcxConfig* config = callers_config();
    if (!config || config->memory_domain_ == 0) return ucx.ucs_sys_ns_is_default(kind);
    return kind == ipc_namespace ? 0 : 1;
  }

  static unsigned long namespace_number(int kind) noexcept {
    const UcxConfig* config = callers_config();
    const bool is_replaced = config && config->memory_domain_ != 0 && kind == ipc_namespace;
    return is_replaced ? config->memory_domain_ : ucx.ucs_sys_get_ns(kind);
  }

  // UCX refuses a peer that is not in /proc, as one in another PID namespace is not. It needs the
  // time only for checks that Tagline does not ask for.
  static unsigned long start_time_of(pid_t process) noexcept {
    return callers_config() ? 1 : ucx.ucs_sys_get_proc_create_time(process);
  }

  static int take_line(void* lines, const char* /*section*/, const char* name,
                       const char* value) noexcept {
    (*static_cast<std::map<std::string, std::string>*>(lines))[name] = value ? value : "";
    return 1;
  }
};

UcxConfig::UcxConfig(bool may_need_memory_events) {
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view assignment = *entry;
    const std::size_t equals = assignment.find('=');
    if (!assignment.starts_with(prefix) || equals == std::string_view::npos) continue;
    variables_.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  chosen_ = variables_;
  load(may_need_memory_events);
  libucs().redirect("getenv", Calls::get_variable);
  libucs().redirect("fopen", Calls::open_file);
  libuct().redirect("ucs_load_modules", Calls::load_modules);
  libuct().redirect("ucs_sys_ns_is_default", Calls::is_default_namespace);
  libuct().redirect("ucs_sys_get_ns", Calls::namespace_number);
  libuct().redirect("ucs_sys_get_proc_create_time", Calls::start_time_of);
  read_files();
  catch_up_with_files();
  current = this;
}

UcxConfig::~UcxConfig() { current = nullptr; }

// UCX reads a few settings in its constructors, where only the real environment can reach it.
void UcxConfig::load(bool may_need_memory_events) {
  if (!is_ucx_loaded()) {
    // The program's signals stay its own, and UCX starts no thread for a file system.
    set_for_loading_ = {{"UCX_HANDLE_ERRORS", "none"},
                        {"UCX_DEBUG_SIGNO", "0"},
                        {"UCX_VFS_ENABLE", "n"},
                        {"UCX_WARN_UNUSED_ENV_VARS", "n"}};
    if (!may_need_memory_events) set_for_loading_["UCX_MEM_EVENTS"] = "no";
    std::erase_if(set_for_loading_, [&](const auto& setting) { return chosen(setting.first); });
  }
  Words assignments;
  for (const auto& [name, value] : set_for_loading_) assignments.push_back(text(name, "=", value));
  if (!assignments.empty()) change_environment(assignments);
  // Another thread's setenv() may have copied them meanwhile, and only libc can wait for that.
  const auto withdraw = [&] {
    for (const auto& [name, value] : set_for_loading_) unsetenv(name.c_str());
  };
  try {
    library_path_ = load_ucx();
  } catch (...) {
    withdraw();
    throw;
  }
  withdraw();
}

// Only UCX knows where its files are, so it is watched while it reads them again.
void UcxConfig::read_files() {
  Words files;
  current = this;
  files_opened = &files;
  ucx.ucs_config_parse_config_files();
  files_opened = nullptr;
  current = nullptr;

  std::map<std::string, std::string> lines;
  for (const std::string& file : files) ucx.ini_parse(file.c_str(), Calls::take_line, &lines);
  chosen_.merge(lines);
}

void UcxConfig::catch_up_with_files() {
  bool changes_signals = false;
  for (const auto& [name, value] : set_for_loading_) {
    const auto wanted = chosen(name);
    if (!wanted || name == "UCX_MEM_EVENTS") continue;
    ucx.ucs_global_opts_set_value(name.c_str() + prefix.size(), wanted->c_str());
    changes_signals |= name == "UCX_HANDLE_ERRORS" || name == "UCX_DEBUG_SIGNO";
    if (name == "UCX_VFS_ENABLE" && means_yes(*wanted)) {
      log_line("UCX_VFS_ENABLE in ucx.conf comes too late; set it in the environment");
    }
  }
  if (!changes_signals) return;
  ucx.ucs_debug_cleanup(0);
  ucx.ucs_debug_init();
}

std::optional<std::string> UcxConfig::chosen(const std::string& name) const {
  const auto found = chosen_.find(name);
  return found == chosen_.end() ? std::nullopt : std::optional(found->second);
}

bool UcxConfig::has_chosen_any(std::string_view end_of_name) const {
  return std::ranges::any_of(
      chosen_, [&](const auto& setting) { return setting.first.ends_with(end_of_name); });
}

void UcxConfig::prefer(const std::string& name, const std::string& value) {
  if (!chosen(name)) variables_[name] = value;
}

void UcxConfig::share_memory_through(const std::string& folder) {
  prefer("UCX_POSIX_DIR", folder);
  prefer("UCX_POSIX_USE_PROC_LINK", "n");
  memory_domain_ = static_cast<std::uint32_t>(std::hash<std::string>()(folder)) | 1;
}

void UcxConfig::allow_memory_events() {
  if (!set_for_loading_.contains("UCX_MEM_EVENTS")) return;
  ucx.ucm_global_opts->enable_events = means_yes(chosen("UCX_MEM_EVENTS").value_or("y")) ? 1 : 0;
}

}  // namespace tagline
