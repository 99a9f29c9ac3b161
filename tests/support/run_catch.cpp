#include "tests/support/run_catch.hpp"

#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

int run_catch(int argc, char** argv) { return Catch::Session().run(argc, argv) == 0 ? 0 : 1; }
