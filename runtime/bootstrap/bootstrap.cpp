#include "runtime/bootstrap/bootstrap.hpp"

#include "runtime/bootstrap/pmi_client.hpp"

namespace tagline {
namespace {

class Singleton final : public Bootstrap {
 public:
  void publish_address(std::string_view address) override { address_ = address; }
  std::string address_of(int /*rank*/) override { return address_; }
  void begin_fence() override {}
  bool fence_has_ended() override { return true; }
  int descriptor() const override { return -1; }
  void set_in_use(bool /*in_use*/) override {}
  void leave() override {}
  void abort(int /*status*/) noexcept override {}

 private:
  std::string address_;
};

}  // namespace

Ref<Bootstrap> Bootstrap::join() {
  if (auto client = PmiClient::from_environment()) return client;
  return make<Singleton>();
}

}  // namespace tagline
