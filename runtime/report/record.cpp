#include "runtime/report/record.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "runtime/base/wire.hpp"

namespace tagline::report {
namespace {

// Far beyond any real time or count, and small enough for sums over a job. A program that has
// crashed may have written anywhere.
bool is_plausible(std::initializer_list<std::int64_t> numbers) {
  return std::ranges::all_of(numbers, [](std::int64_t n) { return n >= 0 && n < INT64_MAX / 2; });
}

void take_entry(Record& record, Offset offset, EntryKind kind, std::string_view bytes) {
  switch (kind) {
    case EntryKind::names:
      take<Names>(bytes);
      record.host = take<std::string>(bytes);
      record.program = take<std::string>(bytes);
      return;
    case EntryKind::tally:
      record.sites[offset] = {take<Tally>(bytes), take<std::string>(bytes), take<CodePlace>(bytes)};
      return;
    case EntryKind::peer: record.peers[offset] = take<Peer>(bytes); return;
    case EntryKind::wait: record.waits[offset] = take<Wait>(bytes); return;
    case EntryKind::resource:
      return record.resources.push_back({take<Resource>(bytes), take<std::string>(bytes)});
    case EntryKind::slice: record.slices.emplace_back(offset, take<Slice>(bytes)); return;
    case EntryKind::arrow_end: return record.arrow_ends.push_back(take<ArrowEnd>(bytes));
  }
  throw_malformed();
}

// An entry names only earlier ones, unless there was no room for those.
void drop_dangling_entries(Record& record) {
  std::erase_if(record.waits, [&](const auto& entry) {
    return !record.sites.contains(entry.second.tally) || !record.peers.contains(entry.second.peer);
  });
  std::erase_if(record.slices,
                [&](const auto& entry) { return !record.sites.contains(entry.second.tally); });
}

void close_open_calls(Record& record) {
  Header& header = record.header;
  const auto since = [&](Nanoseconds start) {
    return start > 0 ? std::max<Nanoseconds>(header.read_at - start, 0) : 0;
  };
  header.recorded += since(header.recorded_since);
  header.in_mpi = std::min(header.in_mpi + since(header.in_mpi_since), header.recorded);
  for (const OpenCall& call : header.open_calls) {
    const auto site = record.sites.find(call.tally);
    if (site == record.sites.end()) continue;
    site->second.is_open = true;
    Tally& tally = site->second.tally;
    tally.time += since(call.began);
    tally.longest = std::max(tally.longest, since(call.began));
    tally.waiting += since(call.blocked_since);
    if (record.waits.contains(call.wait)) record.waits[call.wait].time += since(call.blocked_since);
  }
  for (auto& [offset, site] : record.sites) {
    site.tally.waiting = std::min(site.tally.waiting, site.tally.time);
  }
  for (auto& [offset, slice] : record.slices) {
    if (slice.ended == 0) slice.ended = slice.began + since(slice.began);
  }
}

bool read_at_start(int descriptor, std::string& bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

std::optional<Record> Record::parse(std::string_view bytes) try {
  constexpr std::int64_t largest_job = 1 << 24;
  const std::size_t length = bytes.size();
  Record record{take<Header>(bytes)};
  const Header& header = record.header;
  if (header.format != Header::current_format || header.process.rank < 0 ||
      header.process.rank >= header.job_size || header.job_size > largest_job ||
      !is_plausible({header.read_at, header.recorded, header.in_mpi})) {
    return std::nullopt;
  }
  while (!bytes.empty()) {
    const Offset offset = length - bytes.size();
    const auto head = take<EntryHead>(bytes);
    const std::size_t rest = head.length - sizeof head;
    if (rest > bytes.size()) return std::nullopt;
    take_entry(record, offset, head.kind, bytes.substr(0, rest));
    bytes.remove_prefix(rest);
  }
  drop_dangling_entries(record);
  close_open_calls(record);
  return record;
} catch (const MalformedMessage&) {
  return std::nullopt;
}

std::string read_record(int descriptor) {
  std::string bytes(sizeof(Header), '\0');
  if (!read_at_start(descriptor, bytes)) return "";
  std::string_view start = bytes;
  const std::uint64_t length = take<Header>(start).length;
  const off_t file_length = lseek(descriptor, 0, SEEK_END);
  if (length < sizeof(Header) || file_length < 0 || std::cmp_greater(length, file_length))
    return "";
  bytes.resize(length);
  if (!read_at_start(descriptor, bytes)) return "";
  mark_as_read(bytes);
  return bytes;
}

void mark_as_read(std::string& record) {
  const Nanoseconds now = monotonic_now();
  std::memcpy(&record[offsetof(Header, read_at)], &now, sizeof now);
}

}  // namespace tagline::report
