// A process that no launcher started. To spawn, it starts an mpiexec and becomes that one's rank.
#pragma once

#include "runtime/bootstrap/pmi_client.hpp"

namespace tagline {

class Singleton final : public Bootstrap {
 public:
  Singleton();

  void publish_address(std::string_view address) override { address_ = address; }
  std::string address_of(int /*rank*/) override { return address_; }
  std::string host_name_of(int rank) override;
  void begin_fence() override {}
  bool fence_has_ended() override { return true; }
  int descriptor() const override { return -1; }
  void set_in_use(bool in_use) override;
  void leave() override;
  void abort(int /*status*/) noexcept override { stop_mpiexec(); }
  PmiClient* pmi_client() override;

 private:
  // Waits for it, and so for all that it has started.
  void stop_mpiexec() noexcept;

  std::string address_;
  Ref<PmiClient> client_;
  int mpiexec_ = 0;
};

}  // namespace tagline
