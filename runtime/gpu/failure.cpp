#include "runtime/gpu/failure.hpp"

#include <utility>

#include "runtime/base/lasting.hpp"

namespace tagline::gpu {
namespace {

struct KeptFailure {
  std::exception_ptr error;
};

}  // namespace

void keep_failure(std::exception_ptr failure) noexcept {
  if (!std::exchange(has_failure, true)) lasting<KeptFailure>().error = std::move(failure);
}

void raise_failure() {
  has_failure = false;
  std::rethrow_exception(std::exchange(lasting<KeptFailure>().error, nullptr));
}

}  // namespace tagline::gpu
