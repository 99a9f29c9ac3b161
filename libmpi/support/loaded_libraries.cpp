#include "libmpi/support/loaded_libraries.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "abi.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/base/loaded_object.hpp"
#include "runtime/base/log.hpp"
#include "runtime/engine/engine.hpp"

namespace tagline {
namespace {

bool is_fortran_library(std::string_view path) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"libmpi_mpifh", "libmpichfort", "libmpifort"},
      [&](const char* name) { return path.find(name) != std::string_view::npos; });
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

void check_abi(const LoadedObject& program) {
  const AbiLibrary* foreign = nullptr;
  for (const std::string_view soname : program.names(DT_NEEDED)) {
    const AbiLibrary* needed = abi_library_named(soname);
    if (needed && std::string_view(needed->abi) == abi::name) return;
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

bool is_called_from_fortran() {
  void* frames[32];
  const std::span stack(frames, backtrace(frames, std::size(frames)));
  return std::ranges::any_of(stack, is_fortran_library, path_holding);
}

}  // namespace

void check_loaded_libraries() {
  const std::vector<LoadedObject> objects = LoadedObject::all();
  check_abi(objects.front());
  const char* own_path = path_holding(reinterpret_cast<void*>(&defines));
  for (const LoadedObject& object : objects) {
    if (is_fortran_library(object.path()) && is_called_from_fortran()) refuse_fortran();
    if (std::string_view(object.path()) == own_path) continue;
    if (std::ranges::any_of(object.names(DT_SONAME), abi_library_named)) {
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
