// From mpiexec's word that a process is gone to the moment when nothing more can come from it.
// Until then its messages still count, and UCX may write into the receives that they have matched.
#pragma once

#include <deque>
#include <optional>

#include "runtime/failure/news.hpp"
#include "runtime/transport/transport.hpp"

namespace tagline::failure {

class Obituaries {
 public:
  Obituaries(Transport& transport, NewsLink& link) : transport_(transport), link_(link) {}

  // Of a death or a departure. It does not enter UCX.
  void add(const News& news);

  // The answer to News::Kind::fence.
  void fence_has_ended() { mendable_ = std::exchange(fenced_, std::nullopt).value_or(mendable_); }

  bool is_empty() const { return waiting_.empty(); }
  bool mention(ProcessName process) const;

  // Polls, and gives the oldest if all that its process has sent is now taken in.
  std::optional<News> take_settled();

 private:
  struct Obituary {
    News news;
    Nanoseconds heard;
    std::uint64_t fifo_slots;  // That had been claimed by then.
    bool is_host_cut_off = false;
  };

  bool drain(const Obituary& one);

  Transport& transport_;
  NewsLink& link_;
  std::deque<Obituary> waiting_;

  // No living process is filling any of the first so many slots, now and once the fence has ended.
  std::uint64_t mendable_ = 0;
  std::optional<std::uint64_t> fenced_;
};

}  // namespace tagline::failure
