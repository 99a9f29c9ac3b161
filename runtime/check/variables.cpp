#include "runtime/check/variables.hpp"

#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

#include <map>

#include "runtime/base/caller.hpp"
#include "runtime/base/elfutils.hpp"
#include "runtime/base/function_ref.hpp"
#include "runtime/base/lasting.hpp"

namespace tagline::check {
namespace {

// Empty if the thread is running on another, as a coroutine may.
Span stack_in_use() {
  constinit thread_local Span stack;
  pthread_attr_t attributes;
  if (stack.is_empty() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* start = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    stack = {reinterpret_cast<std::uintptr_t>(start),
             reinterpret_cast<std::uintptr_t>(start) + bytes};
  }
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return stack.holds({here, here + 1}) ? stack : Span{};
}

struct StackFrame {
  std::uintptr_t call = 0;  // An address within the instruction that it is at.
  Span span;                // It ends at the canonical frame address.
  std::uintptr_t frame_pointer = 0;
};

// The innermost that is wanted.
std::optional<StackFrame> find_frame(FunctionRef<bool(const StackFrame&)> is_wanted) {
  struct Search {
    FunctionRef<bool(const StackFrame&)> is_wanted;
    StackFrame frame;
    bool has_found = false;
  } search{is_wanted};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* state) {
        auto& [is_it, frame, has_found] = *static_cast<Search*>(state);
        frame.span.end = _Unwind_GetCFA(context);
        has_found = frame.call != 0 && is_it(frame);
        if (has_found) return _URC_NORMAL_STOP;
        frame = {_Unwind_GetIP(context) - 1, {frame.span.end}};
#ifdef __x86_64__
        if (frame.call + 1 != 0) frame.frame_pointer = _Unwind_GetGR(context, 6);
#endif
        return _URC_NO_REASON;
      },
      &search);
  return search.has_found ? std::optional(search.frame) : std::nullopt;
}

#ifdef TAGLINE_HAS_ELFUTILS

class DebugInformation {
 public:
  std::optional<Variable> static_variable_at(std::uintptr_t address) {
    Dwfl_Module* module = module_of(address);
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name = module ? dw_.dwfl_module_addrinfo(module, address, &offset, &symbol, nullptr,
                                                         nullptr, nullptr)
                              : nullptr;
    if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size) return {};
    return Variable{name, {address - offset, address - offset + symbol.st_size}};
  }

  // Variables whose lives do not overlap may share their place, so the longest counts.
  std::optional<Variable> local_variable_at(std::uintptr_t address, const StackFrame& frame) {
    const auto [place, is_new] = locals_.try_emplace(frame.call);
    if (is_new) place->second = locals_at(frame.call);
    std::optional<Variable> longest;
    bool is_any_in_scope = false;
    for (const Local& local : place->second) {
      const std::uintptr_t bases[] = {frame.span.end, frame.frame_pointer, frame.span.start};
      const std::uintptr_t start = bases[static_cast<int>(local.base)] + local.offset;
      const Span span{start, start + local.bytes};
      if (!span.holds({address, address + 1})) continue;
      is_any_in_scope |= local.is_in_scope;
      if (!longest || span.end > longest->span.end) longest = {local.name, span};
    }
    return is_any_in_scope ? longest : std::nullopt;
  }

 private:
  enum class Base : std::uint8_t { frame_address, frame_pointer, stack_pointer };
  struct Local {
    std::string name;
    Base base;
    std::uintptr_t offset;
    std::uintptr_t bytes;
    bool is_in_scope;
  };

  // Null unless the address is in the program or a library.
  Dwfl_Module* module_of(std::uintptr_t address) {
    Dl_info object{};
    if (dladdr(reinterpret_cast<void*>(address), &object) == 0) return nullptr;
    if (!session_ && !dw_.missing) session_ = dw_.dwfl_begin(&callbacks_);
    if (!session_) return nullptr;
    const auto base = reinterpret_cast<std::uintptr_t>(object.dli_fbase);
    if (modules_.try_emplace(base, object.dli_fname).second || modules_[base] != object.dli_fname) {
      modules_[base] = object.dli_fname;
      dw_.dwfl_report_begin(session_);
      dw_.dwfl_linux_proc_report(session_, getpid());
      dw_.dwfl_report_end(session_, nullptr, nullptr);
    }
    return dw_.dwfl_addrmodule(session_, base);
  }

  // Null unless the attribute is one operation, wherever the function is.
  const Dwarf_Op* operation_in(Dwarf_Die& entry, unsigned name) const {
    Dwarf_Attribute attribute;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    const bool has_some = dw_.dwarf_attr_integrate(&entry, name, &attribute) &&
                          dw_.dwarf_getlocation(&attribute, &operations, &count) == 0;
    return has_some && count == 1 ? operations : nullptr;
  }

  static std::optional<Base> base_in(const Dwarf_Op* operation) {
    const int code = operation ? operation->atom : 0;
    if (code == DW_OP_call_frame_cfa) return Base::frame_address;
#ifdef __x86_64__
    if (code == DW_OP_reg6 || code == DW_OP_breg6) return Base::frame_pointer;
    if (code == DW_OP_reg7 || code == DW_OP_breg7) return Base::stack_pointer;
#endif
    return {};
  }

  // An optimising Fortran compiler puts unnamed copies of arrays where variables are not yet in
  // use.
  bool has_temporary_arrays(Dwarf_Die& unit) const {
    Dwarf_Attribute attribute;
    const char* producer =
        dw_.dwarf_formstring(dw_.dwarf_attr_integrate(&unit, DW_AT_producer, &attribute));
    const std::string_view options = producer ? producer : "";
    const std::size_t level = options.rfind(" -O");
    return options.find("Fortran") != std::string_view::npos && level != std::string_view::npos &&
           !options.substr(level).starts_with(" -O0");
  }

  std::vector<Local> locals_at(std::uintptr_t call) {
    std::vector<Local> locals;
    Dwfl_Module* module = module_of(call);
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr;
         module && (unit = dw_.dwfl_module_nextcu(module, unit, &bias));) {
      if (dw_.dwarf_haspc(unit, call - bias) <= 0 || has_temporary_arrays(*unit)) continue;
      auto visit = [&](Dwarf_Die& function) {
        if (dw_.dwarf_haspc(&function, call - bias) <= 0) return DWARF_CB_OK;
        collect(function, base_in(operation_in(function, DW_AT_frame_base)), call - bias, locals);
        return DWARF_CB_ABORT;
      };
      const auto relay = [](Dwarf_Die* function, void* visitor) -> int {
        return (*static_cast<decltype(visit)*>(visitor))(*function);
      };
      dw_.dwarf_getfuncs(unit, relay, &visit, 0);
    }
    return locals;
  }

  void collect(Dwarf_Die& scope, std::optional<Base> frame_base, Dwarf_Addr call,
               std::vector<Local>& locals) const {
    const bool is_in_scope = dw_.dwarf_haspc(&scope, call) > 0;
    Dwarf_Die entry;
    for (int end = dw_.dwarf_child(&scope, &entry); end == 0;
         end = dw_.dwarf_siblingof(&entry, &entry)) {
      const int tag = dw_.dwarf_tag(&entry);
      if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
        collect(entry, frame_base, call, locals);
      if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) continue;
      const Dwarf_Op* location = operation_in(entry, DW_AT_location);
      if (!location) continue;
      const bool is_from_register = location->atom == DW_OP_breg6 || location->atom == DW_OP_breg7;
      const auto base = location->atom == DW_OP_fbreg
                            ? frame_base
                            : base_in(is_from_register ? location : nullptr);
      const char* name = dw_.dwarf_diename(&entry);
      Dwarf_Attribute attribute;
      Dwarf_Die type;
      Dwarf_Word bytes = 0;
      if (base && name &&
          dw_.dwarf_formref_die(dw_.dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) &&
          dw_.dwarf_aggregate_size(&type, &bytes) == 0) {
        locals.push_back({name, *base, location->number, bytes, is_in_scope});
      }
    }
  }

  const Elfutils dw_{};
  const Dwfl_Callbacks callbacks_{dw_.dwfl_linux_proc_find_elf, dw_.dwfl_build_id_find_debuginfo};
  Dwfl* session_ = nullptr;
  std::map<std::uintptr_t, std::string> modules_;  // The names of those that the session knows.
  std::map<std::uintptr_t, std::vector<Local>> locals_;
};

#else

struct DebugInformation {
  std::optional<Variable> static_variable_at(std::uintptr_t /*address*/) { return {}; }
  std::optional<Variable> local_variable_at(std::uintptr_t, const StackFrame&) { return {}; }
};

#endif

}  // namespace

std::optional<Variable> variable_at(std::uintptr_t address) {
  const Span byte{address, address + 1};
  if (!stack_in_use().holds(byte)) return lasting<DebugInformation>().static_variable_at(address);
  const auto frame = find_frame([&](const StackFrame& one) { return one.span.holds(byte); });
  return frame ? lasting<DebugInformation>().local_variable_at(address, *frame) : std::nullopt;
}

bool is_in_dead_frame(std::uintptr_t address) {
  if (!stack_in_use().holds({address, address + 1})) return false;
  const auto caller = find_frame(
      [](const StackFrame& one) { return !is_library_code(reinterpret_cast<void*>(one.call)); });
  return caller && address < caller->span.start;
}

}  // namespace tagline::check
