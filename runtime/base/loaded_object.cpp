#include "runtime/base/loaded_object.hpp"

#include <algorithm>

namespace tagline {

LoadedObject::LoadedObject(const dl_phdr_info& info) : info_(info) {
  for (const auto& segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* first = reinterpret_cast<const ElfW(Dyn)*>(info.dlpi_addr + segment.p_vaddr);
    dynamic_ = {first, segment.p_memsz / sizeof *first};
  }
}

std::vector<LoadedObject> LoadedObject::all() {
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    static_cast<std::vector<LoadedObject>*>(list)->push_back(LoadedObject(*info));
    return 0;
  };
  std::vector<LoadedObject> objects;
  dl_iterate_phdr(add, &objects);
  return objects;
}

// It looks while the loader's lock is held, since another thread may be unloading a library.
std::optional<LoadedObject> LoadedObject::holding(const void* address) {
  struct Search {
    const void* address;
    std::optional<LoadedObject> found;
  } search{address};
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* state) {
    auto& [sought, found] = *static_cast<Search*>(state);
    if (const LoadedObject object(*info); object.holds(sought)) found = object;
    return found ? 1 : 0;
  };
  dl_iterate_phdr(visit, &search);
  return search.found;
}

bool LoadedObject::holds(const void* address, unsigned type) const {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - info_.dlpi_addr;
  return std::ranges::any_of(
      std::span(info_.dlpi_phdr, info_.dlpi_phnum), [&](const auto& segment) {
        return segment.p_type == type && offset - segment.p_vaddr < segment.p_memsz;
      });
}

std::uintptr_t LoadedObject::value(int tag) const {
  const auto found = std::ranges::find(dynamic_, tag, &ElfW(Dyn)::d_tag);
  return found == dynamic_.end() ? 0 : found->d_un.d_val;
}

// The loader has made the address absolute, unless the dynamic section is read-only.
template <class T>
const T* LoadedObject::table(int tag) const {
  const std::uintptr_t address = value(tag);
  return reinterpret_cast<const T*>(address < info_.dlpi_addr ? info_.dlpi_addr + address
                                                              : address);
}

std::vector<std::string_view> LoadedObject::names(int tag) const {
  std::vector<std::string_view> found;
  for (const auto& entry : dynamic_) {
    if (entry.d_tag == tag) found.emplace_back(table<char>(DT_STRTAB) + entry.d_un.d_val);
  }
  return found;
}

std::vector<LoadedObject::Relocation> LoadedObject::relocations() const {
  const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
  const char* strings = table<char>(DT_STRTAB);
  std::vector<Relocation> found;
  for (const auto& [start, bytes] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    for (const auto& entry :
         std::span(table<ElfW(Rela)>(start), value(bytes) / sizeof(ElfW(Rela)))) {
      const auto& symbol = symbols[ELF64_R_SYM(entry.r_info)];
      if (symbol.st_name == 0) continue;
      found.push_back({strings + symbol.st_name, symbol.st_shndx == SHN_UNDEF,
                       reinterpret_cast<void**>(info_.dlpi_addr + entry.r_offset)});
    }
  }
  return found;
}

}  // namespace tagline
