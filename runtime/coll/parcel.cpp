#include "runtime/coll/parcel.hpp"

#include <algorithm>

#include "runtime/coll/scratch.hpp"

namespace tagline::coll {
namespace {

std::size_t piece_after(std::size_t piece) { return std::min<std::size_t>(4 * piece, 64 << 10); }

}  // namespace

void send_parcel(Exchange& x, std::string_view bytes, int peer) {
  for (std::size_t piece = inline_bytes;; piece = piece_after(piece)) {
    const std::string_view front = bytes.substr(0, piece);
    x.send(byte_buffer(front.data(), std::ssize(front)), peer);
    if (front.size() < piece) return;
    bytes.remove_prefix(piece);
  }
}

Task receive_parcel(Exchange& x, std::string& bytes, int peer) {
  for (std::size_t piece = inline_bytes;; piece = piece_after(piece)) {
    const Scratch room(static_cast<std::int64_t>(piece));
    x.receive(room.buffer(), peer);
    co_await x.finished();
    const auto length = std::min<std::size_t>(x.received_length(), piece);
    bytes.append(static_cast<const char*>(room.buffer().base), length);
    if (length < piece) co_return;
  }
}

}  // namespace tagline::coll
