#include "runtime/base/settings.hpp"

#include <cstdlib>

#include "runtime/base/error.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;

TEST_CASE("settings accept the usual spellings") {
  Settings settings;
  CHECK(settings.flag(Setting::shm));
  settings.set(Setting::shm, "No");
  CHECK_FALSE(settings.flag(Setting::shm));
  settings.set(Setting::backlog, "3M");
  CHECK(settings.number(Setting::backlog) == 3 << 20);
  settings.set(Setting::crowded, "ON");
  CHECK(settings.text(Setting::crowded) == "on");
}

TEST_CASE("a bad setting is refused and keeps its value") {
  Settings settings;
  CHECK_THROWS_AS(settings.set(Setting::shm, "perhaps"), Error);
  CHECK_THROWS_AS(settings.set(Setting::crowded, "auto on"), Error);
  for (const char* value : {"-1", "k", "1.5m", "99999999999g", ""}) {
    CHECK_THROWS_AS(settings.set(Setting::backlog, value), Error);
  }
  CHECK(settings.number(Setting::backlog) == Settings().number(Setting::backlog));
}

TEST_CASE("a misspelt setting is noticed") {
  setenv("TAGLINE_SMH", "off", 1);
  CHECK(unknown_settings() == std::vector<std::string>{"TAGLINE_SMH"});
  unsetenv("TAGLINE_SMH");
}
