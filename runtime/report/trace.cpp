// The timeline. A rank is a process, a call a slice, and a message a flow between two slices.
#include <algorithm>
#include <optional>
#include <tuple>

#include "runtime/base/text.hpp"
#include "runtime/report/formats.hpp"
#include "runtime/report/json.hpp"

namespace tagline::report {
namespace {

struct ArrowPoint {
  int rank;
  const Slice* slice;
};

struct Arrow {
  ArrowPoint from;
  ArrowPoint to;
};

// The messages with one sender, receiver and envelope, which cannot overtake each other.
struct MessageStream {
  struct Receipt {
    std::int64_t posted;
    const Slice* slice;
  };

  std::map<std::int64_t, const Slice*> sends;  // By number.
  std::vector<std::int64_t> received_numbers;  // Rising.
  std::vector<Receipt> receipts;
};

const Slice* slice_at(const Record& record, Offset offset) {
  const auto found =
      std::ranges::lower_bound(record.slices, offset, {}, &std::pair<Offset, Slice>::first);
  return found != record.slices.end() && found->first == offset ? &found->second : nullptr;
}

// Receives are numbered as they complete, but they take their messages as they were posted.
std::vector<Arrow> arrows_of(const Profile& profile) {
  std::map<std::tuple<int, int, std::uint64_t>, MessageStream> streams;
  for (int rank = 0; rank < std::ssize(profile.ranks); ++rank) {
    const Record* record = profile.ranks[rank].record;
    if (!record) continue;
    for (const ArrowEnd& end : record->arrow_ends) {
      const int peer = profile.rank_of(*record, end.peer);
      const Slice* slice = slice_at(*record, end.slice);
      if (peer < 0 || !slice) continue;
      if (end.posted == 0) {
        streams[{rank, peer, end.envelope}].sends[end.number] = slice;
      } else {
        MessageStream& stream = streams[{peer, rank, end.envelope}];
        stream.received_numbers.push_back(end.number);
        stream.receipts.push_back({end.posted, slice});
      }
    }
  }
  std::vector<Arrow> arrows;
  for (auto& [key, stream] : streams) {
    std::ranges::sort(stream.receipts, {}, &MessageStream::Receipt::posted);
    for (std::size_t i = 0; i < stream.receipts.size(); ++i) {
      const auto send = stream.sends.find(stream.received_numbers[i]);
      if (send == stream.sends.end()) continue;
      arrows.push_back(
          {{std::get<0>(key), send->second}, {std::get<1>(key), stream.receipts[i].slice}});
    }
  }
  return arrows;
}

// What to add to each rank's times. Hosts go by their calendars at first. Then one whose messages
// would arrive before they were sent is taken to be behind, and is moved forward.
std::vector<Nanoseconds> align_clocks(const Profile& profile, const std::vector<Arrow>& arrows) {
  std::map<std::string, Nanoseconds> epochs;
  std::vector<Nanoseconds*> epoch_of;
  epoch_of.reserve(profile.ranks.size());
  for (const Rank& rank : profile.ranks) {
    epoch_of.push_back(
        rank.record ? &epochs.emplace(rank.record->host, rank.record->header.epoch).first->second
                    : nullptr);
  }
  // Clocks that drift apart may leave no shift that suits all messages.
  constexpr int most_rounds = 8;
  for (int round = 0, shifts = 1; round < most_rounds && shifts > 0; ++round) {
    shifts = 0;
    for (const auto& [from, to] : arrows) {
      const Nanoseconds earliest = *epoch_of[from.rank] + from.slice->began - to.slice->ended;
      if (epoch_of[from.rank] == epoch_of[to.rank] || *epoch_of[to.rank] >= earliest) continue;
      *epoch_of[to.rank] = earliest;
      ++shifts;
    }
  }
  std::optional<Nanoseconds> start;
  for (std::size_t rank = 0; rank < epoch_of.size(); ++rank) {
    const Record* record = profile.ranks[rank].record;
    if (!record || record->slices.empty()) continue;
    const Nanoseconds first = *epoch_of[rank] + record->slices.front().second.began;
    start = std::min(start.value_or(first), first);
  }
  std::vector<Nanoseconds> shifts(epoch_of.size());
  std::ranges::transform(epoch_of, shifts.begin(), [&](const Nanoseconds* epoch) {
    return epoch ? *epoch - start.value_or(0) : 0;
  });
  return shifts;
}

class TraceWriter {
 public:
  TraceWriter(const Profile& profile, FunctionRef<void(std::string_view)> write)
      : profile_(profile), write_(write) {}

  void write_all() {
    const std::vector<Arrow> arrows = arrows_of(profile_);
    shifts_ = align_clocks(profile_, arrows);
    json_.object([&] {
      json_.member("displayTimeUnit", "ns");
      json_.key("traceEvents").array([&] {
        for (int rank = 0; rank < std::ssize(profile_.ranks); ++rank) write_timeline(rank);
        for (std::size_t id = 0; id < arrows.size(); ++id) write_arrow(arrows[id], id + 1);
      });
    });
    write_(json_.written + "\n");
  }

 private:
  void event(const char* phase, std::string_view name, int rank, const auto& fill) {
    json_.object([&] {
      json_.member("ph", phase);
      json_.member("name", name);
      json_.member("pid", rank);
      fill();
    });
    write_(json_.written);
    json_.written = "\n";
  }

  void microseconds(const char* name, Nanoseconds time) {
    time = std::max<Nanoseconds>(time, 0);
    json_.key(name).literal(text(time / 1000, ".", text(time % 1000 + 1000).substr(1)));
  }

  // Viewers take thread 0 for the kernel's idle task.
  void place(int rank, const Slice& slice, Nanoseconds time) {
    json_.member("tid", slice.thread + 1);
    microseconds("ts", time + shifts_[rank]);
  }

  void write_timeline(int number) {
    const Rank& rank = profile_.ranks[number];
    if (!rank.record) return;
    event("M", "process_name", number, [&] {
      json_.key("args").object(
          [&] { json_.member("name", text("rank ", number, " on ", rank.record->host)); });
    });
    for (const auto& entry : rank.record->slices) {
      const Slice& slice = entry.second;
      const CallSite& site = *rank.sites.at(slice.tally);
      event("X", site.function, number, [&] {
        place(number, slice, slice.began);
        microseconds("dur", slice.ended - slice.began);
        json_.key("args").object([&] {
          json_.member("site", site.place.in_words());
          if (slice.waiting > 0) microseconds("waiting_us", slice.waiting);
          if (slice.calls > 1) json_.member("calls", slice.calls);
        });
      });
    }
  }

  // A flow belongs to the slice that its time lies in.
  void write_arrow(const Arrow& arrow, std::size_t id) {
    event("s", "message", arrow.from.rank, [&] {
      json_.member("cat", "message");
      json_.member("id", id);
      place(arrow.from.rank, *arrow.from.slice, arrow.from.slice->began + 1);
    });
    event("f", "message", arrow.to.rank, [&] {
      json_.member("cat", "message");
      json_.member("id", id);
      json_.member("bp", "e");
      place(arrow.to.rank, *arrow.to.slice, arrow.to.slice->ended - 1);
    });
  }

  const Profile& profile_;
  FunctionRef<void(std::string_view)> write_;
  std::vector<Nanoseconds> shifts_;
  Json json_;
};

}  // namespace

void write_trace(const Profile& profile, FunctionRef<void(std::string_view)> write) {
  TraceWriter(profile, write).write_all();
}

}  // namespace tagline::report
