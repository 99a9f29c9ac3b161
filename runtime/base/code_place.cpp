#include "runtime/base/code_place.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <charconv>
#include <cstdlib>
#include <memory>

#include "runtime/base/elfutils.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/text.hpp"

namespace tagline {
namespace {

template <class T>
using Allocated = std::unique_ptr<T, decltype([](T* memory) { std::free(memory); })>;

std::string readable(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const Allocated<char> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr));
  return name ? name.get() : symbol;
}

#ifdef TAGLINE_HAS_ELFUTILS

void read_unit(const Elfutils& tools, Dwarf_Die* unit, Dwarf_Addr address, SourcePlace& source) {
  Dwarf_Line* line = tools.dwarf_getsrc_die(unit, address);
  const char* file = line ? tools.dwarf_linesrc(line, nullptr, nullptr) : nullptr;
  int number = 0;
  if (!file || tools.dwarf_lineno(line, &number) != 0) return;
  source.file = base_name(file);
  source.line = number;

  // The line may belong to a function that was inlined into the symbol's.
  Dwarf_Die* scopes = nullptr;
  const int depth = tools.dwarf_getscopes(unit, address, &scopes);
  const Allocated<Dwarf_Die> owned(scopes);
  for (int i = 0; i < depth; ++i) {
    const int tag = tools.dwarf_tag(&scopes[i]);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) continue;
    if (const char* name = tools.dwarf_diename(&scopes[i])) source.function = name;
    return;
  }
}

#endif

}  // namespace

#ifdef TAGLINE_HAS_ELFUTILS

class Symbolizer::DebugFile {
 public:
  explicit DebugFile(const char* path) {
    if (tools_.missing) return;
    // The standard search for separate debug information could ask a server, and take long.
    callbacks_.find_debuginfo = tools_.dwfl_build_id_find_debuginfo;
    session_.reset(tools_.dwfl_begin(&callbacks_));
    if (!session_) return;
    module_ = tools_.dwfl_report_elf(session_.get(), path, path, -1, 0, true);
    if (tools_.dwfl_report_end(session_.get(), nullptr, nullptr) != 0) module_ = nullptr;
  }

  void complete(SourcePlace& source) const {
    if (!module_) return;
    if (const char* symbol = tools_.dwfl_module_addrname(module_, source.address)) {
      source.function = readable(symbol);
    }
    // Clang writes no index of addresses, so each unit is asked.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = tools_.dwfl_module_nextcu(module_, unit, &bias));) {
      if (tools_.dwarf_haspc(unit, source.address - bias) <= 0) continue;
      return read_unit(tools_, unit, source.address - bias, source);
    }
  }

 private:
  const Elfutils tools_{};
  Dwfl_Callbacks callbacks_{};
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{nullptr, tools_.dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

#else

class Symbolizer::DebugFile {
 public:
  explicit DebugFile(const char* /*path*/) {}
  void complete(SourcePlace& /*source*/) const {}
};

#endif

CodePlace place_of(const void* address) {
  Dl_info facts{};
  void* found = nullptr;
  if (!address || dladdr1(address, &facts, &found, RTLD_DL_LINKMAP) == 0) return {};
  const auto& loaded = *static_cast<const link_map*>(found);
  const std::string path = real_path(*loaded.l_name ? loaded.l_name : "/proc/self/exe");
  if (path.empty()) return {};
  return {path, reinterpret_cast<std::uintptr_t>(address) - loaded.l_addr,
          facts.dli_sname ? facts.dli_sname : ""};
}

std::string SourcePlace::briefly() const {
  if (!file.empty()) return text(file, ":", line);
  if (!function.empty() || object.empty()) return function;
  char digits[17] = {};
  std::to_chars(digits, digits + 16, address, 16);
  return text(object, "+0x", digits);
}

std::string SourcePlace::in_words() const {
  return function.empty() ? briefly()
                          : text(function, " (", file.empty() ? object : briefly(), ")");
}

SourcePlace Symbolizer::look_up(const CodePlace& place) {
  if (place.file.empty()) return {};
  SourcePlace source{.function = readable(place.symbol.c_str()),
                     .object = std::string(base_name(place.file)),
                     .address = place.address};
  std::shared_ptr<DebugFile>& file = files_[place.file];
  if (!file) file = std::make_shared<DebugFile>(place.file.c_str());
  file->complete(source);
  return source;
}

}  // namespace tagline
