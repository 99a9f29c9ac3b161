#include "launcher/host/elf_file.hpp"

#include <fcntl.h>
#include <link.h>

#include <climits>
#include <cstring>
#include <map>

#include "launcher/system/installation.hpp"
#include "runtime/base/descriptor.hpp"

namespace tagline::launcher {
namespace {

using Header = ElfW(Ehdr);
using Segment = ElfW(Phdr);
using DynamicEntry = ElfW(Dyn);

class File {
 public:
  explicit File(const std::string& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

  // As many of them as the file holds.
  template <class T>
  std::vector<T> read(std::size_t offset, std::size_t count) const {
    constexpr std::size_t most = 1 << 16;  // Sizes come from the file, which may be damaged.
    std::vector<T> items(std::min(count, most));
    const ssize_t bytes =
        pread(file_.get(), items.data(), items.size() * sizeof(T), static_cast<off_t>(offset));
    items.resize(bytes < 0 ? 0 : bytes / sizeof(T));
    return items;
  }

  std::string read_text(std::size_t offset, std::size_t most) const {
    const std::vector<char> bytes = read<char>(offset, most);
    return {bytes.begin(), std::find(bytes.begin(), bytes.end(), '\0')};
  }

 private:
  Descriptor file_;
};

using DynamicSection = std::multimap<std::int64_t, std::size_t>;

DynamicSection read_dynamic_section(const File& file, const std::vector<Segment>& segments) {
  DynamicSection section;
  for (const Segment& segment : segments) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const std::size_t count = segment.p_filesz / sizeof(DynamicEntry);
    for (const DynamicEntry& entry : file.read<DynamicEntry>(segment.p_offset, count)) {
      if (entry.d_tag == DT_NULL) break;
      section.emplace(entry.d_tag, entry.d_un.d_val);
    }
  }
  return section;
}

std::size_t offset_of_address(std::size_t address, const std::vector<Segment>& segments) {
  for (const Segment& segment : segments) {
    if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
      return address - segment.p_vaddr + segment.p_offset;
    }
  }
  return 0;
}

Words expand_origin(Words directories, const std::string& program) {
  const std::string origin = directory_name(real_path(program));
  for (std::string& directory : directories) {
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
      if (directory.starts_with(token)) directory.replace(0, token.size(), origin);
    }
  }
  return directories;
}

}  // namespace

LoaderNeeds read_loader_needs(const std::string& path) {
  const File file(path);
  const std::vector<Header> headers = file.read<Header>(0, 1);
  if (headers.empty() || std::memcmp(headers[0].e_ident, ELFMAG, SELFMAG) != 0) return {};
  if (headers[0].e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32)) {
    return {.is_foreign = true};
  }
  const auto segments = file.read<Segment>(headers[0].e_phoff, headers[0].e_phnum);
  const DynamicSection section = read_dynamic_section(file, segments);
  const auto table = section.find(DT_STRTAB);
  const std::size_t texts = table == section.end() ? 0 : offset_of_address(table->second, segments);
  if (texts == 0) return {};

  LoaderNeeds needs;
  for (const auto& [tag, value] : section) {
    if (tag == DT_NEEDED) needs.libraries.push_back(file.read_text(texts + value, PATH_MAX));
    if (tag == DT_RPATH && !section.contains(DT_RUNPATH)) {
      const std::string list = file.read_text(texts + value, SIZE_MAX);
      needs.first_directories = expand_origin(split(list, ':'), path);
    }
  }
  return needs;
}

}  // namespace tagline::launcher
