#include "runtime/base/advice.hpp"

#include <sys/resource.h>

#include "runtime/base/text.hpp"

namespace tagline {
namespace {

std::string advice_on(int resource, const char* option, rlim_t unit) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return "";
  return text("; raise ulimit ", option, ", which is ", limit.rlim_cur / unit);
}

}  // namespace

std::string descriptor_advice() { return advice_on(RLIMIT_NOFILE, "-n", 1); }

std::string address_space_advice() {
  return advice_on(RLIMIT_AS, "-v", 1024) + advice_on(RLIMIT_DATA, "-d", 1024);
}

}  // namespace tagline
