// What one rank records for the profile and the trace. It lies in a shared mapping and is up to
// date at every moment, so another process can read it however the rank ends.
//
// A record is a Header and then entries: each an EntryHead, one of the structs below, and the
// serialized values that its comment names. An entry is known by its offset.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/clock.hpp"
#include "runtime/base/code_place.hpp"

namespace tagline::report {

// Zero for none.
using Offset = std::uint64_t;

// How data gets from one rank to another. For sizes, `window_reads` counts as `windows`.
enum Route : std::uint8_t { messages, windows, collectives, window_reads, routes };
inline constexpr int file_sizes = window_reads;
// Class n has the lengths of n bits.
inline constexpr int size_classes = 64;
using SizeCounts = std::array<std::array<std::int64_t, size_classes>, routes>;

struct ProcessKey {
  auto operator<=>(const ProcessKey&) const = default;

  std::uint64_t job;
  std::int64_t rank;
};

// The call that a thread is in. Its time is not yet in its Tally.
struct OpenCall {
  Offset tally;
  Nanoseconds began;
  Nanoseconds blocked_since;  // Zero unless it yields or sleeps. That waiting is not there either.
  Offset wait;                // The Wait that this goes to.
};

struct Header {
  static constexpr std::uint64_t current_format = 0x01'666f'7270'6c74;  // "tlprof", version 1.

  std::uint64_t format;
  std::uint64_t length;  // Of the whole record.
  ProcessKey process;
  std::int64_t job_size;
  Nanoseconds
      epoch;  // The calendar's time at zero of the monotonic clock, on which all others are.
  Nanoseconds read_at;  // Set by the reader.
  // Each of these sums lacks a stretch that has begun `since`, unless that is zero.
  Nanoseconds recorded;
  Nanoseconds recorded_since;
  Nanoseconds in_mpi;  // With any thread.
  Nanoseconds in_mpi_since;
  std::uint16_t has_finished;
  std::uint16_t is_full;
  std::uint32_t trace_is_full;
  std::array<OpenCall, 32> open_calls;  // Of the first threads.
  SizeCounts sizes;
};

enum class EntryKind : std::uint32_t {  // NOLINT(performance-enum-size): no padding
  names,
  tally,
  peer,
  wait,
  resource,
  slice,
  arrow_end,
};

struct EntryHead {
  EntryKind kind;
  std::uint32_t length;  // With this head. A multiple of 8.
};

// Then the host and the program.
struct Names {
  static constexpr EntryKind kind = EntryKind::names;

  std::int64_t process_id;
};

// Of one function at one call site. Then the function's name and the CodePlace.
struct Tally {
  static constexpr EntryKind kind = EntryKind::tally;

  std::int64_t calls;
  Nanoseconds time;
  Nanoseconds waiting;
  Nanoseconds longest;
  std::int64_t sent;
  std::int64_t received;
};

struct Volume {
  std::int64_t count;
  std::int64_t bytes;
};

struct Peer {
  static constexpr EntryKind kind = EntryKind::peer;

  ProcessKey process;
  std::array<Volume, routes> traffic;
};

// The part of a Tally's waiting that is known to be for one Peer.
struct Wait {
  static constexpr EntryKind kind = EntryKind::wait;

  Offset tally;
  Offset peer;
  Nanoseconds time;
  std::int64_t is_collective;  // Then the peer may only be passing on another's delay.
};

// The windows or files of one name. Then that name.
struct Resource {
  static constexpr EntryKind kind = EntryKind::resource;

  std::int64_t is_file;
  std::int64_t calls;
  Nanoseconds time;
  std::int64_t read;
  std::int64_t written;
};

// A call in the trace, or a run of polls at one site.
struct Slice {
  static constexpr EntryKind kind = EntryKind::slice;

  Offset tally;
  Nanoseconds began;
  Nanoseconds ended;  // Zero until then.
  Nanoseconds waiting;
  std::int32_t thread;
  std::int32_t calls;
};

// A message leaves, or has been received, in a Slice.
struct ArrowEnd {
  static constexpr EntryKind kind = EntryKind::arrow_end;

  Offset slice;
  Offset peer;
  std::uint64_t envelope;
  std::int64_t number;  // Among this rank's with that peer and envelope.
  std::int64_t posted;  // Of a receive: it grows in the order in which they match. Else zero.
};

// A record as it has been read. The stretches and calls that were open have been closed.
struct Record {
  struct Site {
    Tally tally;
    std::string function;
    CodePlace place;
    bool is_open = false;
  };
  struct NamedResource {
    Resource resource;
    std::string name;
  };

  // Nothing if the bytes are no record of this version.
  static std::optional<Record> parse(std::string_view bytes);

  Header header;
  std::string host;
  std::string program;
  std::map<Offset, Site> sites;
  std::map<Offset, Peer> peers;
  std::map<Offset, Wait> waits;
  std::vector<NamedResource> resources;
  std::vector<std::pair<Offset, Slice>> slices;  // By offset.
  std::vector<ArrowEnd> arrow_ends;
};

// What a record's file holds by now. Empty on failure.
std::string read_record(int descriptor);
// For a copy that is made in another way.
void mark_as_read(std::string& record);

}  // namespace tagline::report
