// The program or one of its libraries, as the loader has mapped it. libelf reads only files.
#pragma once

#include <link.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tagline {

class LoadedObject {
 public:
  struct Relocation {
    const char* symbol;
    bool is_undefined;  // Only another object can provide it.
    void** slot;
  };

  // The program comes first.
  static std::vector<LoadedObject> all();
  static std::optional<LoadedObject> holding(const void* address);

  // Empty for the program.
  const char* path() const { return info_.dlpi_name; }
  // Whether a segment of that type covers the address.
  bool holds(const void* address, unsigned type = PT_LOAD) const;
  // The values of DT_NEEDED, or of DT_SONAME.
  std::vector<std::string_view> names(int tag) const;
  // Those that name a symbol.
  std::vector<Relocation> relocations() const;

 private:
  explicit LoadedObject(const dl_phdr_info& info);
  std::uintptr_t value(int tag) const;
  template <class T>
  const T* table(int tag) const;

  dl_phdr_info info_;
  std::span<const ElfW(Dyn)> dynamic_;
};

}  // namespace tagline
