// What a transport may do to a custom type's stream: retry, reorder, and offer little room.
#include <algorithm>
#include <numeric>

#include "runtime/base/error.hpp"
#include "runtime/datatype/custom.hpp"
#include "tests/support/catch.hpp"

namespace tagline::test {
namespace {

using std::int64_t;
using Bytes = std::vector<unsigned char>;

constexpr int64_t packed_bytes = 600;
constexpr int64_t all_bytes = 700;

// The first 600 bytes of the buffer are packed, one item a call; the other 100 are two regions.
struct Items : Serializer {
  Items(int64_t item_bytes, bool in_order) : item(item_bytes), is_ordered(in_order) {}

  void* make_state(const Subject&) const override { return nullptr; }
  void free_state(void*) const override { ++frees; }
  int64_t packed_size(const Subject&) const override { return packed_bytes; }
  bool needs_order() const override { return is_ordered; }

  int64_t pack(const Subject& subject, int64_t offset, void* out, int64_t room) const override {
    if (room < item) return 0;
    offsets.push_back(offset);
    tagline::pack(byte_buffer(subject.base, packed_bytes), offset, out, item);
    return item;
  }

  void unpack(const Subject& subject, int64_t offset, const void* in,
              int64_t length) const override {
    offsets.push_back(offset);
    tagline::unpack(byte_buffer(subject.base, packed_bytes), offset, in, length);
  }

  std::vector<Buffer> regions(const Subject& subject) const override {
    const Buffer all = byte_buffer(subject.base, all_bytes);
    return {all.slice(packed_bytes, 30), all.slice(0, 0), all.slice(packed_bytes + 30, 70)};
  }

  bool saw_rising_offsets() const {
    return std::adjacent_find(offsets.begin(), offsets.end(), std::greater_equal()) ==
           offsets.end();
  }

  int64_t item;
  bool is_ordered;
  mutable std::vector<int64_t> offsets;
  mutable int frees = 0;
};

Ref<Stream> open(Bytes& object, const Ref<Items>& items) {
  return open_custom_stream({object.data(), 1, Datatype::make_custom(items).get()}, nullptr);
}

}  // namespace

TEST_CASE("a custom stream survives retries and reordering", "[custom]") {
  const int64_t item = GENERATE(1, 20, 300);
  const int64_t room = GENERATE(7, 64, 650, 1000);
  const bool in_order = GENERATE(false, true);
  CAPTURE(item, room, in_order);
  Bytes sent(all_bytes);
  std::iota(sent.begin(), sent.end(), 0);
  const auto sender = make<Items>(item, in_order);
  const auto source = open(sent, sender);
  REQUIRE(source->size() == all_bytes);

  Bytes wire(all_bytes);
  std::vector<int64_t> cuts{0};
  for (int64_t at = 0; at < all_bytes; cuts.push_back(at)) {
    Bytes lost(static_cast<std::size_t>(room));
    source->read(at, lost.data(), room);
    const int64_t length = source->read(at, wire.data() + at, room);
    REQUIRE(length > 0);
    if (room >= all_bytes - at) REQUIRE(length == all_bytes - at);
    at += length;
    if (item <= room && at < packed_bytes) REQUIRE(at % item == 0);
  }
  source->finish();
  CHECK((wire == sent));

  Bytes received(all_bytes);
  const auto receiver = make<Items>(item, in_order);
  auto sink = open(received, receiver);
  for (std::size_t i = cuts.size() - 1; i-- > 0;) {
    sink->write(cuts[i], wire.data() + cuts[i], cuts[i + 1] - cuts[i]);
  }
  sink = nullptr;
  CHECK((received == sent));
  if (in_order) CHECK((sender->saw_rising_offsets() && receiver->saw_rising_offsets()));
  CHECK((sender->frees == 1 && receiver->frees == 1));
}

TEST_CASE("a pack callback that never uses any room is an error", "[custom]") {
  Bytes object(all_bytes);
  const auto source = open(object, make<Items>(packed_bytes + 1, false));
  unsigned char piece[64];
  CHECK(source->read(0, piece, sizeof piece) == sizeof piece);
  CHECK_THROWS_AS(source->finish(), Error);
}

}  // namespace tagline::test
