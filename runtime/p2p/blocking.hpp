// The transfers of blocking calls. They live on the caller's stack, and need no request.
#pragma once

#include "runtime/p2p/parts.hpp"

namespace tagline::p2p {

class BlockingTransfer : public Transfer, public Awaited {
 public:
  void wait() {
    comm_.progress().wait(*this, [this] { return is_over_; });
  }

 protected:
  BlockingTransfer(const Comm& comm, int peer, int tag) : comm_(comm), peer_(peer), tag_(tag) {}
  ~BlockingTransfer() = default;

  const Comm& comm_;
  int peer_;
  int tag_;

 private:
  void completed() noexcept final { is_over_ = true; }

  bool is_over_ = false;
};

class BlockingSend final : public BlockingTransfer {
 public:
  BlockingSend(const Comm& comm, int destination, int tag)
      : BlockingTransfer(comm, destination, tag) {}

  void describe(Needs& needs) const override {
    needs.items.push_back(need_of_send(comm_, peer_, tag_));
  }
};

class BlockingReceive final : public BlockingTransfer {
 public:
  BlockingReceive(const Comm& comm, int source, int tag) : BlockingTransfer(comm, source, tag) {}

  void finish(Status& status) {
    wait();
    conclude_receive(comm_, *this, status);
  }

  void describe(Needs& needs) const override {
    needs.items.push_back(need_of_receive(comm_, peer_, tag_));
  }
};

}  // namespace tagline::p2p
