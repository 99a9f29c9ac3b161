#include "libmpi/support/loaded_libraries.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "abi.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"

namespace tagline {
namespace {

struct MpiLibrary {
  std::string_view soname;
  std::string_view abi;
};
constexpr MpiLibrary mpi_libraries[] = {{"libmpi_abi.so.1", "standard"},
                                        {"libmpi.so.12", "mpich"},
                                        {"libmpich.so.12", "mpich"},
                                        {"libmpi.so.40", "openmpi"}};

const MpiLibrary* mpi_library_named(std::string_view soname) {
  const auto* found = std::ranges::find(mpi_libraries, soname, &MpiLibrary::soname);
  return found == std::end(mpi_libraries) ? nullptr : found;
}

bool is_fortran_library(std::string_view path) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"libmpi_mpifh", "libmpichfort", "libmpifort"},
      [&](const char* name) { return path.find(name) != std::string_view::npos; });
}

// The program or one of its libraries, as the loader has mapped it.
class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info) : path(info.dlpi_name), base_(info.dlpi_addr) {
    for (const ElfW(Phdr) & header : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
      if (header.p_type != PT_DYNAMIC) continue;
      const auto* first = reinterpret_cast<const ElfW(Dyn)*>(base_ + header.p_vaddr);
      entries_ = {first, header.p_memsz / sizeof *first};
    }
  }

  // The values of DT_NEEDED, or of DT_SONAME.
  std::vector<std::string_view> names(int tag) const {
    std::vector<std::string_view> found;
    for (const ElfW(Dyn) & entry : entries_) {
      if (entry.d_tag == tag) found.emplace_back(table<char>(DT_STRTAB) + entry.d_un.d_val);
    }
    return found;
  }

  // The symbols that it takes from other objects.
  std::vector<const char*> imports() const {
    std::vector<const char*> found;
    for (const auto& [start, bytes] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
      const std::span relocations(table<Elf64_Rela>(start), value(bytes) / sizeof(Elf64_Rela));
      for (const Elf64_Rela& relocation : relocations) {
        const Elf64_Sym& symbol = table<Elf64_Sym>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_shndx == SHN_UNDEF) found.push_back(table<char>(DT_STRTAB) + symbol.st_name);
      }
    }
    return found;
  }

  const char* path;

 private:
  std::uintptr_t value(int tag) const {
    const auto found = std::ranges::find(entries_, tag, &ElfW(Dyn)::d_tag);
    return found == entries_.end() ? 0 : found->d_un.d_val;
  }

  // The loader has made the address absolute, unless the dynamic section is read-only.
  template <class T>
  const T* table(int tag) const {
    const std::uintptr_t address = value(tag);
    return reinterpret_cast<const T*>(address < base_ ? base_ + address : address);
  }

  std::uintptr_t base_;
  std::span<const ElfW(Dyn)> entries_;
};

// The program comes first.
std::vector<LoadedObject> loaded_objects() {
  std::vector<LoadedObject> objects;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* list) {
        static_cast<std::vector<LoadedObject>*>(list)->emplace_back(*info);
        return 0;
      },
      &objects);
  return objects;
}

const char* path_holding(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 && info.dli_fname ? info.dli_fname : "";
}

bool defines(const char* path, const char* symbol) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return false;
  const bool found = dlsym(library, symbol) != nullptr;
  dlclose(library);
  return found;
}

void check_abi(const LoadedObject& program) {
  const MpiLibrary* foreign = nullptr;
  for (const std::string_view soname : program.names(DT_NEEDED)) {
    const MpiLibrary* needed = mpi_library_named(soname);
    if (needed && needed->abi == abi::name) return;
    if (needed) foreign = needed;
  }
  if (!foreign) return;
  fail(ErrorClass::other, "this program is built for the ", foreign->abi, " ABI, not the ",
       abi::name, " one; preload Tagline's ", foreign->soname, " instead");
}

// A preloaded library keeps out only the one with its own soname. Under another name the real
// library loads too, and would supply, without having been started, whatever Tagline lacks.
void check_fall_through(const std::vector<LoadedObject>& objects, const LoadedObject& other,
                        const char* own_path) {
  for (const LoadedObject& object : objects) {
    for (const char* symbol : object.imports()) {
      const std::string_view name = symbol;
      if (!name.starts_with("MPI") && !name.starts_with("PMPI")) continue;
      if (defines(own_path, symbol) || !defines(other.path, symbol)) continue;
      fail(ErrorClass::other, *object.path ? object.path : "this program", " uses ", name,
           ", which Tagline lacks, and would get it from ", other.path,
           "; to keep that library out, preload Tagline's ", other.names(DT_SONAME).front());
    }
  }
}

bool is_called_from_fortran() {
  void* frames[32];
  const std::span stack(frames, backtrace(frames, std::size(frames)));
  return std::ranges::any_of(stack, is_fortran_library, path_holding);
}

}  // namespace

void check_loaded_libraries() {
  const std::vector<LoadedObject> objects = loaded_objects();
  check_abi(objects.front());
  const char* own_path = path_holding(mpi_libraries);
  for (const LoadedObject& object : objects) {
    if (is_fortran_library(object.path) && is_called_from_fortran()) refuse_fortran();
    if (std::string_view(object.path) == own_path) continue;
    if (std::ranges::any_of(object.names(DT_SONAME), mpi_library_named)) {
      check_fall_through(objects, object, own_path);
    }
  }
}

void refuse_fortran() {
  // Mostly every rank comes here. Rank 0's end is then the end of all, and the message shows once.
  const char* rank = std::getenv("PMI_RANK");
  if (rank && std::string_view(rank) != "0") sleep(2);
  log_line(
      "this program calls MPI from Fortran, and Tagline has no Fortran bindings; "
      "run it with the MPI library that it was built for");
  Engine::abort(1);
}

}  // namespace tagline
