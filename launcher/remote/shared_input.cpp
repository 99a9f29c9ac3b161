#include "launcher/remote/shared_input.hpp"

#include <algorithm>
#include <utility>

namespace tagline::launcher {
namespace {

// A rank may wait for another before it reads, so readers have to be able to get ahead of it.
constexpr std::size_t longest_lead = 64 << 20;

}  // namespace

int SharedInput::add(Reader reader) {
  positions_.push_back({std::move(reader), first_piece_});
  ++readers_;
  return static_cast<int>(positions_.size()) - 1;
}

void SharedInput::request(int reader) {
  positions_[reader].is_requested = true;
  deliver();
}

void SharedInput::remove(int reader) {
  if (std::exchange(positions_[reader].has_left, true)) return;
  --readers_ == 0 ? unwanted_() : deliver();
}

void SharedInput::supply(std::string_view bytes) {
  is_waiting_ = false;
  has_ended_ = bytes.empty();
  pieces_.emplace_back(bytes);
  kept_bytes_ += bytes.size();
  deliver();
}

// Readers and the supplier call back, and a loop keeps that from growing the stack.
void SharedInput::deliver() {
  if (std::exchange(is_delivering_, true)) return;
  while (deliver_one_round()) {
  }
  is_delivering_ = false;
}

bool SharedInput::deliver_one_round() {
  const std::size_t end = first_piece_ + pieces_.size();
  std::size_t slowest = end;
  bool has_delivered = false;
  bool is_starved = false;
  for (Position& position : positions_) {
    if (position.has_left) continue;
    is_starved |= position.is_requested && position.piece == end;
    if (position.is_requested && position.piece < end) {
      position.is_requested = false;
      position.reader(pieces_[position.piece++ - first_piece_]);
      has_delivered = true;
    }
    slowest = std::min(slowest, position.piece);
  }
  for (; first_piece_ < slowest; ++first_piece_) {
    kept_bytes_ -= pieces_.front().size();
    pieces_.pop_front();
  }
  if (!is_starved || is_waiting_ || has_ended_ || kept_bytes_ >= longest_lead) return has_delivered;
  is_waiting_ = true;
  wanted_();
  return true;
}

}  // namespace tagline::launcher
