#include "libmpi/support/loaded_libraries.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "abi.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/base/loaded_object.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"

namespace tagline {
namespace {

bool is_c_library(std::string_view soname) {
  const AbiLibrary* library = abi_library_named(soname);
  return library && !library->companion_of;
}

const char* path_holding(const void* address) {
  const auto object = LoadedObject::holding(address);
  return object ? object->path() : "";
}

bool defines(const char* path, const char* symbol) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return false;
  const bool found = dlsym(library, symbol) != nullptr;
  dlclose(library);
  return found;
}

// The program, or a library, that calls an MPI.
struct Caller {
  std::string name() const { return *object->path() ? object->path() : "this program"; }
  std::string_view abi() const { return library->abi; }

  const LoadedObject* object;
  const AbiLibrary* library;
};

bool calls_mpi(const LoadedObject& object) {
  return std::ranges::any_of(object.relocations(), [](const LoadedObject::Relocation& one) {
    const std::string_view name = one.symbol;
    return one.is_undefined &&
           (name.starts_with("MPI_") || name.starts_with("PMPI_") || name.starts_with("mpi_"));
  });
}

// In the order of loading. One that names this ABI's library at all counts as built for it.
std::vector<Caller> callers_among(std::span<const LoadedObject> objects) {
  std::vector<Caller> callers;
  for (const LoadedObject& object : objects) {
    const AbiLibrary* library = nullptr;
    for (const std::string_view soname : object.names(DT_NEEDED)) {
      const AbiLibrary* needed = abi_library_named(soname);
      if (needed && (!library || std::string_view(needed->abi) == abi::name)) library = needed;
    }
    if (library && calls_mpi(object)) callers.push_back({&object, library});
  }
  return callers;
}

const char* wrapper_for(const LoadedObject& object) {
  const auto needs = [&](std::string_view runtime) {
    return std::ranges::any_of(object.names(DT_NEEDED),
                               [&](std::string_view name) { return name.starts_with(runtime); });
  };
  return needs("libgfortran.") ? "mpifort" : needs("libstdc++.") ? "mpicxx" : "mpicc";
}

// Empty if all are built for this ABI.
std::string abi_mistake(std::span<const Caller> callers) {
  const auto first_unlike = [](std::span<const Caller> some) {
    return std::ranges::find_if(some,
                                [&](const Caller& one) { return one.abi() != some[0].abi(); });
  };
  // The program can be built for its libraries' ABI, but only if they have one.
  if (callers.size() > 1 && first_unlike(callers.subspan(1)) != callers.subspan(1).end() &&
      !*callers[0].object->path()) {
    callers = callers.subspan(1);
  }
  if (callers.empty()) return {};
  const Caller& first = callers[0];
  if (const auto other = first_unlike(callers); other != callers.end()) {
    return text("two ABIs are mixed: ", first.name(), " is built for the ", first.abi(),
                " ABI, but ", other->name(), " for the ", other->abi(), " ABI; build ",
                first.name(), " with `", wrapper_for(*first.object), " --abi=", other->abi(), "`");
  }
  if (first.abi() == abi::name) return {};
  return text(first.name(), " is built for the ", first.abi(), " ABI, not the ", abi::name,
              " one; preload Tagline's ", first.library->c_library().soname, " instead");
}

// Otherwise it was opened with RTLD_LOCAL, and other libraries may each have an MPI of their own.
bool serves_whole_process(const char* own_path) {
  void* program = dlopen(nullptr, RTLD_LAZY);
  const std::string_view path = path_holding(dlsym(program, "PMPI_Init"));
  dlclose(program);
  return path == own_path;
}

// A preloaded library keeps out only the one with its own soname. Under another name the real
// library loads too, and would supply, without having been started, whatever Tagline lacks.
void check_fall_through(const std::vector<LoadedObject>& objects, const LoadedObject& other,
                        const char* own_path) {
  for (const LoadedObject& object : objects) {
    for (const auto& [symbol, is_undefined, slot] : object.relocations()) {
      const std::string_view name = symbol;
      if (!is_undefined || (!name.starts_with("MPI") && !name.starts_with("PMPI"))) continue;
      if (defines(own_path, symbol) || !defines(other.path(), symbol)) continue;
      fail(ErrorClass::other, *object.path() ? object.path() : "this program", " uses ", name,
           ", which Tagline lacks, and would get it from ", other.path(),
           "; to keep that library out, preload Tagline's ", other.names(DT_SONAME).front());
    }
  }
}

}  // namespace

void check_loaded_libraries() {
  const std::vector<LoadedObject> objects = LoadedObject::all();
  const char* own_path = path_holding(reinterpret_cast<void*>(&defines));
  const std::span served(objects.data(), serves_whole_process(own_path) ? objects.size() : 1);
  if (const std::string mistake = abi_mistake(callers_among(served)); !mistake.empty()) {
    fail(ErrorClass::other, mistake);
  }
  for (const LoadedObject& object : objects) {
    if (std::string_view(object.path()) == own_path) continue;
    if (std::ranges::any_of(object.names(DT_SONAME), is_c_library)) {
      check_fall_through(objects, object, own_path);
    }
  }
}

std::string why_a_handle_may_be_invalid() {
  const std::vector<LoadedObject> objects = LoadedObject::all();
  const std::string mistake = abi_mistake(callers_among(objects));
  return mistake.empty() ? "perhaps it was freed" : mistake;
}

void refuse_foreign_call(const char* name) {
  log_line(text("another MPI's Fortran library called ", name,
                ": the program uses an extension that Tagline lacks"));
  Engine::abort(1);
}

}  // namespace tagline
