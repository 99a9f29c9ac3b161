// Collective buffering: the ranks' small pieces become a few large requests.
//
// The file is cut into aligned windows, which are dealt in turn to some ranks, the aggregators. One
// turn is a round. In each round a rank tells the aggregators where its pieces lie in their
// windows, as slices of its filetype, and the data moves straight between its buffer and the
// windows. So no rank holds more than one window and its slices. Rounds in which a rank has no
// pieces cost it nothing, however sparse the file is.
#pragma once

#include <span>
#include <vector>

#include "runtime/io/agreement.hpp"
#include "runtime/io/coverage.hpp"
#include "runtime/io/posix_file.hpp"
#include "runtime/io/view.hpp"

namespace tagline::io {

// What each rank tells all the others before data moves.
struct Share {
  Run hull{0, 0};
  std::int64_t bytes = 0;
  std::int64_t runs = 0;
  std::int64_t file_size = 0;  // Only for a read.
  // Of the hints and the kind of file system, those of rank 0 count.
  std::int32_t window_bytes = 0;
  std::int32_t aggregators = 0;
  std::int32_t is_local = false;
  bool collective_buffering = true;
  bool may_merge = true;
  bool has_more = false;  // Another portion follows this one.
  bool has_failed = false;
};

bool merging_pays(std::span<const Share> shares, Direction direction);

// The ranks in the order in which they become aggregators, which spreads them over the hosts.
struct Aggregators {
  explicit Aggregators(const Comm& comm);

  std::vector<int> ranks;
  int usual_count = 0;
};

class Merger {
 public:
  // An error of the file goes to `failure`, and the rounds go on.
  Merger(coll::Exchange& x, const PosixFile& file, Direction direction,
         std::span<const Share> shares, const Aggregators& aggregators, Failure& failure);

  // Collective. For a read, the selection must not pass the end of the file.
  Task move(Selection selection, Buffer data);

 private:
  // What a rank tells each aggregator in each of its rounds.
  struct Header {
    std::int64_t next_round = 0;
    Run hull{0, 0};
    std::int64_t description_bytes = 0;  // Zero if it has nothing in this window.
  };
  // The pieces that one rank has in one window, as that rank or the aggregator knows them.
  struct Parcel {
    int peer;
    Header header{};
    std::vector<std::byte> description{};
    Ref<const Datatype> type{};  // In the rank's buffer, or in the file.
  };

  std::int64_t round_of(std::int64_t position) const;
  std::int64_t next_round() const;
  void cut_parcels(std::int64_t round);
  void post_headers(std::int64_t round);
  void post_descriptions();
  void open_window();
  void post_data();
  void move_window();

  coll::Exchange& x_;
  const PosixFile& file_;
  Direction direction_;
  Failure& failure_;
  std::int64_t window_bytes_;
  std::int64_t first_window_ = 0;
  std::span<const int> aggregators_;

  // As a rank with data.
  Selection selection_;
  Buffer data_{};
  std::int64_t done_ = 0;
  std::int64_t own_round_;
  std::vector<Parcel> own_;

  // As an aggregator.
  std::vector<std::int64_t> next_rounds_;  // Of each rank.
  std::vector<Parcel> gathered_;
  std::unique_ptr<std::byte[]> window_;
  std::byte* file_start_ = nullptr;  // Where position zero would be, were the window that long.
  Run used_{0, 0};                   // The part of the file that the window holds.
  Coverage coverage_;
};

}  // namespace tagline::io
