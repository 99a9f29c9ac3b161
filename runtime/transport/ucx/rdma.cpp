#include "runtime/transport/ucx/rdma.hpp"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <span>

#include "runtime/base/machine.hpp"
#include "runtime/base/text.hpp"
#include "runtime/transport/ucx/library.hpp"

namespace tagline {
namespace {

constexpr const char* devices_folder = "/sys/class/infiniband";

// An iWARP adapter is an "RNIC", and UCX has no transport for it.
bool is_active(const std::string& device) {
  if (!read_kernel_file(device + "/node_type").ends_with(": CA")) return false;
  return std::ranges::any_of(numbered_entries(device + "/ports"), [&](int port) {
    return read_kernel_file(text(device, "/ports/", port, "/state")).ends_with(": ACTIVE");
  });
}

bool has_devices(uct_component_h component, std::string_view name) {
  uct_component_attr_t facts{};
  facts.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME | UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT;
  return ucx.uct_component_query(component, &facts) == UCS_OK &&
         std::string_view(facts.name) == name && facts.md_resource_count > 0;
}

}  // namespace

bool has_active_rdma_port() {
  const std::unique_ptr<DIR, int (*)(DIR*)> devices(opendir(devices_folder), closedir);
  while (const dirent* entry = devices ? readdir(devices.get()) : nullptr) {
    if (is_active(text(devices_folder, "/", entry->d_name))) return true;
  }
  return false;
}

bool ucx_has_devices(std::string_view component) {
  uct_component_h* components = nullptr;
  unsigned count = 0;
  check_ucx(ucx.uct_query_components(&components, &count), "list its components");
  const bool can = std::ranges::any_of(std::span(components, count), [&](uct_component_h one) {
    return has_devices(one, component);
  });
  ucx.uct_release_component_list(components);
  return can;
}

}  // namespace tagline
