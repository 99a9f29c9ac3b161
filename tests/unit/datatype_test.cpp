#include <algorithm>

#include "runtime/base/error.hpp"
#include "runtime/datatype/constructors.hpp"
#include "runtime/datatype/description.hpp"
#include "runtime/datatype/elements.hpp"
#include "runtime/datatype/external32.hpp"
#include "runtime/datatype/runs.hpp"
#include "tests/support/catch.hpp"
#include "tests/unit/type_model.hpp"

namespace tagline::test {
namespace {

using std::int64_t;
using Bytes = std::vector<unsigned char>;

// `count` elements of a random type, in memory that has a margin around them.
struct Sample {
  explicit Sample(unsigned seed) : random(seed), made(random.nested(static_cast<int>(seed % 5))) {
    count = random.between(0, made.type->size() < 100 ? 300 : 3);
    places = made.model.bytes(count);
    int64_t highest = 0;
    for (const int64_t place : places) {
      origin = std::max(origin, margin - place);
      highest = std::max(highest, place);
    }
    memory.resize(static_cast<std::size_t>(origin + highest + margin));
    for (const int64_t place : places) {
      at(memory, place) = static_cast<unsigned char>(random.between(1, 255));
    }
    for (const int64_t place : places) packed.push_back(at(memory, place));
  }

  unsigned char& at(Bytes& bytes, int64_t place) const { return bytes.begin()[origin + place]; }
  Buffer buffer(Bytes& bytes) const { return {bytes.data() + origin, count, made.type.get()}; }

  // Random pieces that cover the packed bytes, last first.
  std::vector<Run> pieces() {
    std::vector<Run> all;
    for (int64_t end = std::ssize(packed); end > 0; end -= all.back().length) {
      const int64_t length = random.between(1, random.between(0, 1) ? end : std::min(end, 9L));
      all.push_back({end - length, length});
    }
    return all;
  }

  static constexpr int64_t margin = 64;
  TypeGenerator random;
  ModelledType made;
  int64_t count;
  int64_t origin = margin;
  std::vector<int64_t> places;
  Bytes memory;
  Bytes packed;
};

void check_bounds(const Datatype& type, const TypeModel& model) {
  REQUIRE(type.size() == std::ssize(model.bytes(1)));
  REQUIRE(type.lower_bound() == model.lower_bound());
  REQUIRE(type.extent() == model.extent());
  REQUIRE(type.true_lower_bound() == model.true_lower_bound());
  REQUIRE(type.true_extent() == model.true_extent());
}

void check_packing(Sample& sample) {
  for (const auto [offset, length] : sample.pieces()) {
    Bytes piece(static_cast<std::size_t>(length) + 2);
    pack(sample.buffer(sample.memory), offset, &piece[1], length);
    REQUIRE(std::equal(piece.begin() + 1, piece.end() - 1, sample.packed.begin() + offset));
    REQUIRE(piece.front() + piece.back() == 0);
  }
  Bytes unpacked(sample.memory.size());
  for (const auto [offset, length] : sample.pieces()) {
    unpack(sample.buffer(unpacked), offset, sample.packed.data() + offset, length);
  }
  REQUIRE((unpacked == sample.memory));
  Bytes copied(sample.memory.size());
  copy(sample.buffer(sample.memory), sample.buffer(copied));
  REQUIRE((copied == sample.memory));
}

void check_runs(Sample& sample) {
  const int64_t skipped = sample.random.between(0, std::ssize(sample.places));
  std::vector<int64_t> places;
  for (RunCursor runs(*sample.made.type, skipped, std::ssize(sample.places) - skipped);
       !runs.done();) {
    const Run run = runs.next();
    if (!places.empty() && places.back() + 1 == run.displacement) FAIL("runs were not joined");
    for (int64_t i = 0; i < run.length; ++i) places.push_back(run.displacement + i);
  }
  REQUIRE(std::equal(places.begin(), places.end(), sample.places.begin() + skipped,
                     sample.places.end()));
}

void check_element_counts(Sample& sample) {
  const auto& elements = sample.made.model.elements;
  if (elements.empty()) return;
  const int64_t count = sample.random.between(0, 3 * std::ssize(elements));
  const auto size_of_element = [&](int64_t i) {
    return elements[static_cast<std::size_t>(i) % elements.size()].size;
  };
  int64_t bytes = 0;
  for (int64_t i = 0; i < count; ++i) bytes += size_of_element(i);
  REQUIRE(bytes_of_basic_elements(*sample.made.type, count) == bytes);
  REQUIRE(basic_elements_in(*sample.made.type, bytes) == count);
  REQUIRE(basic_elements_in(*sample.made.type, bytes + 1).has_value() ==
          (size_of_element(count) == 1));
}

void check_external32(Sample& sample) {
  Bytes expected = sample.packed;
  for (auto next = expected.begin(); next != expected.end();) {
    for (const auto& element : sample.made.model.elements) {
      std::reverse(next, next + element.size);
      next += element.size;
    }
  }
  Bytes external(static_cast<std::size_t>(sample.count * external32_size(*sample.made.type)));
  pack_external32(sample.buffer(sample.memory), external.data());
  REQUIRE((external == expected));
  Bytes unpacked(sample.memory.size());
  unpack_external32(sample.buffer(unpacked), external.data(), std::ssize(external));
  REQUIRE((unpacked == sample.memory));
}

const Datatype& int_type() { return predefined_type(Predefined::c_int); }

}  // namespace

TEST_CASE("random nested datatypes agree with their type maps", "[datatype]") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Sample sample(seed);
    check_bounds(*sample.made.type, sample.made.model);
    check_packing(sample);
    check_runs(sample);
    check_element_counts(sample);
    check_external32(sample);

    const Datatype* element = sample.made.type->element();
    sample.made.type = rebuild(describe(*sample.made.type));
    REQUIRE(sample.made.type->element() == element);
    check_bounds(*sample.made.type, sample.made.model);
    check_packing(sample);
  }
}

TEST_CASE("a datatype of a trillion elements has a short description", "[datatype]") {
  const auto row = make_vector(1'000'000, 1, 8, int_type());
  const auto plane = make_vector(1'000'000, 1, 10'000'000, *row);
  CHECK(describe(*plane).size() < 256);
  CHECK(PlacedRun::at(*plane, plane->size() - 4).run.displacement == 999'999L * 10'000'008);
}

TEST_CASE("a regular list becomes a loop", "[datatype]") {
  TypeBuilder builder;
  for (int i = 0; i < 1000; ++i) builder.add(16 * i, 2, int_type());
  CHECK(describe(*builder.finish()) == describe(*make_vector(1000, 2, 16, int_type())));
}

TEST_CASE("datatypes nest up to the limit and no deeper", "[datatype]") {
  Ref<const Datatype> type = &int_type();
  for (int depth = 1; depth <= deepest_nesting; ++depth) {
    TypeBuilder builder;
    builder.add(0, 1, *type);
    builder.add(8 * depth, 1, int_type());
    type = builder.finish();
  }
  std::vector<int> memory(2 * deepest_nesting + 1, 7);
  std::vector<int> packed(deepest_nesting + 1);
  pack({memory.data(), 1, rebuild(describe(*type)).get()}, 0, packed.data(), type->size());
  CHECK(std::count(packed.begin(), packed.end(), 7) == deepest_nesting + 1);
  CHECK_THROWS_AS(make_contiguous(1, *type), Error);
}

TEST_CASE("a size or bound that overflows is an error", "[datatype]") {
  CHECK_THROWS_AS(make_contiguous(INT64_MAX / 2, int_type()), Error);
  CHECK_THROWS_AS(make_vector(3, 1, INT64_MAX / 2, int_type()), Error);
  CHECK_THROWS_AS(make_resized(int_type(), INT64_MAX, 1), Error);
}

TEST_CASE("external32 narrows long and widens long double", "[datatype]") {
  long number = -2;
  const Buffer numbers{&number, 1, &predefined_type(Predefined::c_long)};
  Bytes external(4);
  pack_external32(numbers, external.data());
  CHECK(external == Bytes{0xff, 0xff, 0xff, 0xfe});
  number = 0;
  CHECK(unpack_external32(numbers, external.data(), 3) == 0);
  CHECK(unpack_external32(numbers, external.data(), 4) == 8);
  CHECK(number == -2);

  long double real = 1.5;
  const Buffer reals{&real, 1, &predefined_type(Predefined::long_double)};
  external.resize(16);
  pack_external32(reals, external.data());
  CHECK(external == Bytes{0x3f, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  real = 0;
  unpack_external32(reals, external.data(), 16);
  CHECK(real == 1.5);
}

}  // namespace tagline::test
