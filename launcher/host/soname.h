// Reading a library's soname without libc, for the audit module.
#pragma once

#include <fcntl.h>
#include <link.h>
#include <sys/syscall.h>

// Negative on failure, as it always is on other processors.
static inline long system_call(long number, long first, long second, long third, long fourth) {
#if defined(__x86_64__)
  register long r10 __asm__("r10") = fourth;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(first), "S"(second), "d"(third), "r"(r10)
                   : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second;
  register long x2 __asm__("x2") = third;
  register long x3 __asm__("x3") = fourth;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
#else
  return (void)number, (void)first, (void)second, (void)third, (void)fourth, -1;
#endif
}

static inline const char* file_name(const char* path) {
  const char* name = path;
  for (; *path; ++path) {
    if (*path == '/') name = path + 1;
  }
  return name;
}

static inline int read_at(long file, unsigned long offset, void* out, long length) {
  return system_call(SYS_pread64, file, (long)out, length, (long)offset) == length;
}

// The segment of that type which holds the address. PT_DYNAMIC needs none.
static inline int find_segment(long file, unsigned type, unsigned long address,
                               ElfW(Phdr) * found) {
  ElfW(Ehdr) header;
  if (!read_at(file, 0, &header, sizeof header) || header.e_phentsize != sizeof *found) return 0;
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    if (!read_at(file, header.e_phoff + i * sizeof *found, found, sizeof *found)) return 0;
    if (found->p_type != type) continue;
    if (type == PT_DYNAMIC || address - found->p_vaddr < found->p_filesz) return 1;
  }
  return 0;
}

static inline int read_soname_in(long file, char* soname, long room) {
  ElfW(Phdr) segment;
  ElfW(Dyn) entry;
  unsigned long address = 0;
  int parts = 0;
  if (!find_segment(file, PT_DYNAMIC, 0, &segment)) return 0;
  for (unsigned long at = 0; at < segment.p_filesz; at += sizeof entry) {
    if (!read_at(file, segment.p_offset + at, &entry, sizeof entry)) return 0;
    if (entry.d_tag != DT_STRTAB && entry.d_tag != DT_SONAME) continue;
    address += entry.d_un.d_val;
    ++parts;
  }
  soname[room - 1] = 0;
  return parts == 2 && find_segment(file, PT_LOAD, address, &segment) &&
         read_at(file, address - segment.p_vaddr + segment.p_offset, soname, room - 1);
}

// Zero if the file is no library that has one. A long one is cut short.
static inline int read_soname(const char* path, char* soname, long room) {
  const long file = system_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0);
  if (file < 0) return 0;
  const int has_one = read_soname_in(file, soname, room);
  system_call(SYS_close, file, 0, 0, 0);
  return has_one;
}
