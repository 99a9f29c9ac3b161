#include "runtime/gpu/detection.hpp"

#include <link.h>

#include <algorithm>
#include <optional>

#include <utility>
#include "runtime/base/error.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/base/scoped_state.hpp"

namespace tagline::gpu {
namespace {

// Under the engine lock.
void* bookmark = nullptr;
std::uint64_t loads_at_latest_look = 0;
bool is_bookmark_moving = false;

std::uint64_t loads_so_far() {
  std::uint64_t loads = 0;
  const auto read = [](dl_phdr_info* first, std::size_t /*size*/, void* result) {
    *static_cast<std::uint64_t*>(result) = first->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(read, &loads);
  return loads;
}

// Without it, as for a library that was copied out of its installation, every call has a look.
void* load_bookmark() try {
  const DefaultFloatingPoint for_growing_paths;
  return dlopen(Installation::of_this_library().bookmark().c_str(), RTLD_LAZY);
} catch (const Error&) {
  return nullptr;
}

struct Found {
  const Vendor* vendor = nullptr;
  SharedLibrary library;
};

Found find_loaded_driver() {
  for (const Vendor& one : vendors) {
    if (SharedLibrary library; library.try_load(one.soname, RTLD_NOLOAD).handle)
      return {&one, library};
  }
  dlerror();
  return {};
}

void adopt(const Found& found) {
  if (driver || !found.vendor) return;
  vendor = found.vendor;
  driver = &vendor->open(found.library);
  engine_lock.set_gate(nullptr);
}

// The loader looks for the file, and complains only if there is none.
bool is_installed(const Vendor& one) {
  return SharedLibrary().try_load(one.soname, RTLD_NOLOAD).handle || !dlerror();
}

}  // namespace

// The loader's lock is held during a library's constructors, and those may call MPI.
bool look_for_driver() {
  if (driver || loads_so_far() == loads_at_latest_look) return driver != nullptr;
  const bool moves_bookmark = !std::exchange(is_bookmark_moving, true);
  engine_lock.set_gate(nullptr);
  std::uint64_t loads = 0;
  Found found;
  {
    std::optional<Unlocked> unlocked;
    if (!engine_lock.is_nested()) unlocked.emplace();
    if (moves_bookmark && bookmark) dlclose(bookmark);
    if (moves_bookmark) bookmark = load_bookmark();
    loads = loads_so_far();
    found = find_loaded_driver();
  }
  adopt(found);
  if (!moves_bookmark) return driver != nullptr;
  is_bookmark_moving = false;
  loads_at_latest_look = loads;
  link_map* entry = nullptr;
  if (!driver && bookmark && dlinfo(bookmark, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) == 0)
    engine_lock.set_gate(&entry->l_next);
  return driver != nullptr;
}

bool has_driver_at_start() {
  adopt(find_loaded_driver());
  return driver != nullptr;
}

bool is_available(std::string_view vendor_name) {
  static const Vendor* const installed = std::ranges::find_if(vendors, is_installed);
  const Nested keeps_the_lock;
  const Vendor* known = has_driver() ? vendor : installed;
  return known != std::end(vendors) && known->name == vendor_name;
}

}  // namespace tagline::gpu
