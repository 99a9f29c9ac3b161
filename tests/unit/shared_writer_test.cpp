#include "runtime/datatype/shared_writer.hpp"

#include <vector>

#include "runtime/base/settings.hpp"
#include "runtime/datatype/constructors.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;

// A new writer starts with a trial, if it may choose.
TEST_CASE("a shared writer writes what pack does and no more, at any alignment") {
  Settings settings;
  settings.set(Setting::streaming, GENERATE("auto", "on", "off"));
  const std::int64_t length = GENERATE(1, 2047, 2048, 2111, 16384, 16385, 40'001);
  std::vector<unsigned char> data(200'000);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = static_cast<unsigned char>(i % 251);
  const Ref<Datatype> spaced = make_resized(predefined_type(Predefined::byte), 0, 3);

  for (const Buffer& from :
       {byte_buffer(data.data(), 50'000), {data.data(), 50'000, spaced.get()}}) {
    for (const std::int64_t shift : {0, 1, 16, 32, 48, 63}) {
      std::vector<unsigned char> written(length + 128, 0xff);
      std::vector<unsigned char> packed = written;
      SharedWriter(settings).write(from, 5, &written[shift], length);
      pack(from, 5, &packed[shift], length);
      REQUIRE((written == packed));
    }
  }
}
