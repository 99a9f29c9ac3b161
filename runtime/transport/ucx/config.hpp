// UCX's settings. The environment comes first, then UCX's own files (ucx.conf), and then Tagline's
// defaults. Only UCX sees those, and only when Tagline calls it: they are not in the environment.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tagline {

class UcxConfig {
 public:
  // Loads UCX. Memory events are what the registration cache of an RDMA adapter needs.
  explicit UcxConfig(bool may_need_memory_events);
  UcxConfig(const UcxConfig&) = delete;
  UcxConfig& operator=(const UcxConfig&) = delete;
  ~UcxConfig();

  const std::string& library_path() const { return library_path_; }

  // What the user or the site has set.
  std::optional<std::string> chosen(const std::string& name) const;
  bool has_chosen_any(std::string_view end_of_name) const;
  void prefer(const std::string& name, const std::string& value);

  // Tagline's calls load the module of one vendor of GPUs or of none, and all others or none. The
  // rest are left to any other user of UCX in the process.
  void choose_modules(bool others, std::string gpu) { modules_ = {others, std::move(gpu)}; }
  // Its shared memory then reaches all that use this folder, whatever their namespaces, and no
  // others.
  void share_memory_through(const std::string& folder);
  // Whoever asks UCX for them from now on gets them.
  void allow_memory_events();

 private:
  struct Calls;
  struct Modules {
    bool others;
    std::string gpu;
  };

  void load(bool may_need_memory_events);
  void read_files();
  void catch_up_with_files();

  std::string library_path_;
  std::map<std::string, std::string> variables_;  // The environment's, and then the defaults.
  std::map<std::string, std::string> chosen_;
  std::map<std::string, std::string> set_for_loading_;
  std::optional<Modules> modules_;   // Without, UCX chooses.
  std::uint32_t memory_domain_ = 0;  // Unless zero, UCX takes it for the IPC namespace.
};

}  // namespace tagline
