#include "runtime/watch/code_place.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <charconv>
#include <cstdlib>
#include <memory>

#include "runtime/base/path.hpp"
#include "runtime/base/shared_library.hpp"
#include "runtime/base/text.hpp"

#if __has_include(<elfutils/libdwfl.h>)
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#endif

namespace tagline::watch {
namespace {

template <class T>
using Allocated = std::unique_ptr<T, decltype([](T* memory) { std::free(memory); })>;

struct Source {
  std::string function;
  std::string line;  // "solver.c:88"
};

std::string readable(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const Allocated<char> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr));
  return name ? name.get() : symbol;
}

#if __has_include(<elfutils/libdwfl.h>)

// It is loaded only for a report.
struct Elfutils : SharedLibrary {
  TAGLINE_SYMBOL(dwarf_diename);
  TAGLINE_SYMBOL(dwarf_getscopes);
  TAGLINE_SYMBOL(dwarf_getsrc_die);
  TAGLINE_SYMBOL(dwarf_haspc);
  TAGLINE_SYMBOL(dwarf_lineno);
  TAGLINE_SYMBOL(dwarf_linesrc);
  TAGLINE_SYMBOL(dwarf_tag);
  TAGLINE_SYMBOL(dwfl_begin);
  TAGLINE_SYMBOL(dwfl_build_id_find_debuginfo);
  TAGLINE_SYMBOL(dwfl_end);
  TAGLINE_SYMBOL(dwfl_module_addrname);
  TAGLINE_SYMBOL(dwfl_module_nextcu);
  TAGLINE_SYMBOL(dwfl_report_elf);
  TAGLINE_SYMBOL(dwfl_report_end);
};

void read_unit(const Elfutils& tools, Dwarf_Die* unit, Dwarf_Addr address, Source& source) {
  Dwarf_Line* line = tools.dwarf_getsrc_die(unit, address);
  const char* file = line ? tools.dwarf_linesrc(line, nullptr, nullptr) : nullptr;
  int number = 0;
  if (!file || tools.dwarf_lineno(line, &number) != 0) return;
  source.line = text(base_name(file), ":", number);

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

void look_up(const CodePlace& place, Source& source) {
  const Elfutils tools{SharedLibrary().try_load("libdw.so.1")};
  if (tools.missing) return;
  // The standard search for separate debug information could ask a server, and take long.
  Dwfl_Callbacks callbacks{};
  callbacks.find_debuginfo = tools.dwfl_build_id_find_debuginfo;
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(tools.dwfl_begin(&callbacks),
                                                       tools.dwfl_end);
  if (!session) return;
  const char* path = place.file.c_str();
  Dwfl_Module* file = tools.dwfl_report_elf(session.get(), path, path, -1, 0, true);
  if (!file || tools.dwfl_report_end(session.get(), nullptr, nullptr) != 0) return;
  if (const char* symbol = tools.dwfl_module_addrname(file, place.address)) {
    source.function = readable(symbol);
  }
  // Clang writes no index of addresses, so each unit is asked.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = tools.dwfl_module_nextcu(file, unit, &bias));) {
    if (tools.dwarf_haspc(unit, place.address - bias) <= 0) continue;
    return read_unit(tools, unit, place.address - bias, source);
  }
}

#else

void look_up(const CodePlace& /*place*/, Source& /*source*/) {}

#endif

}  // namespace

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

std::string describe(const CodePlace& place) {
  if (place.file.empty()) return "";
  Source source{readable(place.symbol.c_str())};
  look_up(place, source);
  if (!source.function.empty()) {
    return text(source.function, " (", source.line.empty() ? base_name(place.file) : source.line,
                ")");
  }
  char digits[17] = {};
  std::to_chars(digits, digits + 16, place.address, 16);
  return text(base_name(place.file), "+0x", digits);
}

}  // namespace tagline::watch
