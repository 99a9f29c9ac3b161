// libdw, which reads debug information and unwinds stacks. It is loaded only when one of those is
// needed. A build without its headers does neither.
#pragma once

#if __has_include(<elfutils/libdwfl.h>)
#define TAGLINE_HAS_ELFUTILS

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "runtime/base/shared_library.hpp"

namespace tagline {

struct Elfutils : SharedLibrary {
  Elfutils() : SharedLibrary(SharedLibrary().try_load("libdw.so.1")) {}

  TAGLINE_SYMBOL(dwarf_aggregate_size);
  TAGLINE_SYMBOL(dwarf_attr_integrate);
  TAGLINE_SYMBOL(dwarf_child);
  TAGLINE_SYMBOL(dwarf_diename);
  TAGLINE_SYMBOL(dwarf_formref_die);
  TAGLINE_SYMBOL(dwarf_formstring);
  TAGLINE_SYMBOL(dwarf_getfuncs);
  TAGLINE_SYMBOL(dwarf_getlocation);
  TAGLINE_SYMBOL(dwarf_getscopes);
  TAGLINE_SYMBOL(dwarf_getsrc_die);
  TAGLINE_SYMBOL(dwarf_haspc);
  TAGLINE_SYMBOL(dwarf_lineno);
  TAGLINE_SYMBOL(dwarf_linesrc);
  TAGLINE_SYMBOL(dwarf_siblingof);
  TAGLINE_SYMBOL(dwarf_tag);
  TAGLINE_SYMBOL(dwfl_addrmodule);
  TAGLINE_SYMBOL(dwfl_begin);
  TAGLINE_SYMBOL(dwfl_build_id_find_debuginfo);
  TAGLINE_SYMBOL(dwfl_end);
  TAGLINE_SYMBOL(dwfl_frame_pc);
  TAGLINE_SYMBOL(dwfl_getthread_frames);
  TAGLINE_SYMBOL(dwfl_linux_proc_attach);
  TAGLINE_SYMBOL(dwfl_linux_proc_find_elf);
  TAGLINE_SYMBOL(dwfl_linux_proc_report);
  TAGLINE_SYMBOL(dwfl_module_addrinfo);
  TAGLINE_SYMBOL(dwfl_module_addrname);
  TAGLINE_SYMBOL(dwfl_module_getelf);
  TAGLINE_SYMBOL(dwfl_module_info);
  TAGLINE_SYMBOL(dwfl_module_nextcu);
  TAGLINE_SYMBOL(dwfl_report_begin);
  TAGLINE_SYMBOL(dwfl_report_elf);
  TAGLINE_SYMBOL(dwfl_report_end);
};

}  // namespace tagline

#endif
