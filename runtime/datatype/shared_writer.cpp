#include "runtime/datatype/shared_writer.hpp"

#include <atomic>

#include "runtime/base/clock.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/datatype/cached_copy.hpp"
#include "runtime/datatype/streaming_copy.hpp"
#include "runtime/datatype/strided_copy.hpp"

namespace tagline {
namespace {

constexpr std::int64_t stage_bytes = 16 << 10;  // It stays in the first-level cache.
constexpr std::int64_t bytes_between_trials = 4 << 20;
// An interrupt or a page fault can decide one trial.
constexpr int wins_to_stream = 3;
// Lines that were streamed are in no cache, and cost the same to write at any distance. So there
// are no trials during a spell of streaming, nor until all lines have been written anew after it.
constexpr std::int64_t bytes_in_first_spell = 8 << 20;
constexpr int longest_spell = 16;  // As a multiple of the first.
constexpr std::int64_t bytes_after_a_spell = 2 << 20;

// Streaming leaves the reader to fetch the data from memory, so it has to win clearly. But the
// shorter a trial is, the more of its time is the fence, and the less it shows of the gain.
double streaming_handicap(std::int64_t trial_bytes) {
  return 0.3 + static_cast<double>(trial_bytes) / stage_bytes;
}

Nanoseconds time_when_stored() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return monotonic_now();
}

// Like pack(), but only `copy` stores to `out`.
template <class Copy>
void pack_with(Copy copy, const Buffer& from, std::int64_t offset, std::byte* out,
               std::int64_t length) noexcept {
  if (from.is_contiguous()) return copy(out, from.start() + offset, length);
  alignas(64) std::byte stage[stage_bytes];
  for (std::int64_t done = 0; done < length; done += stage_bytes) {
    const std::int64_t now = std::min(length - done, stage_bytes);
    pack(from, offset + done, stage, now);
    copy(out + done, stage, now);
  }
}

// Packs at most a stage, half of it each way. Only the stores are timed. The ordinary ones are as
// small as packing would make them, since a long memcpy can take lines without reading them.
bool streaming_wins_trial(const Buffer& from, std::int64_t offset, std::byte* out,
                          std::int64_t length) {
  constexpr std::int64_t small = 32;
  constexpr std::int64_t line = 64;
  alignas(64) std::byte stage[stage_bytes];
  pack(from, offset, stage, length);
  const std::int64_t half = length / 2 / line * line;
  const Nanoseconds start = time_when_stored();
  // This goes first, or the other would prefetch its lines.
  copy_streaming(out, stage, half);
  finish_streaming();
  const Nanoseconds middle = time_when_stored();
  const std::int64_t in_small_parts = from.is_contiguous() ? 0 : half;
  copy_strided(out + half, small, stage + half, small, small, in_small_parts / small);
  const std::int64_t done = half + in_small_parts;
  copy_cached(out + done, stage + done, length - done);
  const Nanoseconds end = time_when_stored();
  return static_cast<double>(middle - start) * streaming_handicap(length) <
         static_cast<double>(end - middle);
}

}  // namespace

SharedWriter::SharedWriter(const Settings& settings) {
  const std::string& streaming = settings.text(Setting::streaming);
  if (streaming == "auto" && has_streaming_stores() && !overwrites_without_reading()) return;
  contiguous_ = scattered_ = {.streams = streaming == "on", .until_due = INT64_MAX};
}

void SharedWriter::write_piece(const Buffer& from, std::int64_t offset, std::byte* out,
                               std::int64_t length) noexcept {
  Habit& habit = from.is_contiguous() ? contiguous_ : scattered_;
  const bool is_due = habit.is_due_after(length);
  if (is_due && habit.streams) [[unlikely]] {
    habit = {.wins = wins_to_stream - 1,
             .spell = std::min(2 * habit.spell, longest_spell),
             .until_due = bytes_after_a_spell};
  } else if (is_due) [[unlikely]] {
    const std::int64_t tried = std::min(length, stage_bytes);
    habit.wins += streaming_wins_trial(from, offset, out, tried) ? 1 : -1;
    habit.streams = habit.wins == wins_to_stream;
    if (habit.streams) habit.until_due = habit.spell * bytes_in_first_spell;
    if (habit.wins <= 0) habit = {.until_due = bytes_between_trials};
    offset += tried;
    out += tried;
    length -= tried;
  }
  if (habit.streams) {
    pack_with(copy_streaming, from, offset, out, length);
    finish_streaming();
  } else if (from.is_contiguous() || overwrites_without_reading()) {
    pack_with(copy_to_shared, from, offset, out, length);
  } else {
    pack(from, offset, out, length);
  }
}

}  // namespace tagline
