#include "launcher/host/elf_file.hpp"

#include <fcntl.h>
#include <libelf.h>

#include <cstring>
#include <map>
#include <memory>
#include <span>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/path.hpp"

namespace tagline::launcher {
namespace {

// Like the loader, this goes by segments: a file may have been stripped of its sections.
template <class T>
std::span<const T> read_table(Elf* elf, std::uint64_t offset, std::size_t bytes, Elf_Type type) {
  const Elf_Data* data = elf_getdata_rawchunk(elf, static_cast<std::int64_t>(offset), bytes, type);
  if (!data) return {};
  return {static_cast<const T*>(data->d_buf), data->d_size / sizeof(T)};
}

Words expand_origin(Words directories, const std::string& program) {
  const std::string origin = real_path(program).parent_path();
  for (std::string& directory : directories) {
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
      if (directory.starts_with(token)) directory.replace(0, token.size(), origin);
    }
  }
  return directories;
}

}  // namespace

LoaderNeeds read_loader_needs(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr),
                                                elf_end);
  if (elf_kind(elf.get()) != ELF_K_ELF) return {};
  const Elf64_Ehdr* header = elf64_getehdr(elf.get());
  if (!header) return {.is_foreign = true};
  const Elf64_Phdr* first = elf64_getphdr(elf.get());
  const std::span segments(first, first ? header->e_phnum : 0);

  std::multimap<std::int64_t, std::uint64_t> dynamic;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto& entry :
         read_table<Elf64_Dyn>(elf.get(), segment.p_offset, segment.p_filesz, ELF_T_DYN)) {
      if (entry.d_tag == DT_NULL) break;
      dynamic.emplace(entry.d_tag, entry.d_un.d_val);
    }
  }
  if (!dynamic.contains(DT_STRTAB) || !dynamic.contains(DT_STRSZ)) return {};
  std::span<const char> strings;
  for (const Elf64_Phdr& segment : segments) {
    const std::uint64_t within = dynamic.find(DT_STRTAB)->second - segment.p_vaddr;
    if (segment.p_type != PT_LOAD || within >= segment.p_filesz) continue;
    strings = read_table<char>(elf.get(), segment.p_offset + within, dynamic.find(DT_STRSZ)->second,
                               ELF_T_BYTE);
  }

  LoaderNeeds needs;
  for (const auto& [tag, offset] : dynamic) {
    if ((tag != DT_NEEDED && tag != DT_RPATH) || offset >= strings.size()) continue;
    const std::string value(&strings[offset], strnlen(&strings[offset], strings.size() - offset));
    if (tag == DT_NEEDED) {
      needs.libraries.push_back(value);
    } else if (!dynamic.contains(DT_RUNPATH)) {
      needs.first_directories = expand_origin(split(value, ':'), path);
    }
  }
  return needs;
}

}  // namespace tagline::launcher
