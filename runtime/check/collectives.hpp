// Compares the ranks' collective calls. Each tells the next rank what it has called, and any rank
// with which it exchanges a block of its own length what that block is.
#pragma once

#include <map>
#include <vector>

#include "runtime/check/control.hpp"
#include "runtime/check/signature.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline::check {

class Collectives {
 public:
  // A blocking one returns when all ranks have agreed, so none can rely on its not synchronizing.
  void call(Comm& comm, observe::Form form, const observe::Collective& collective, Site& site);
  // The same for a fence, with the assertions that all must share. Gives the greatest `value`s.
  void fence(Comm& comm, bool no_precede, bool no_succeed, Site& site,
             std::span<std::int64_t> values);
  void read(const ControlMessage& control);
  // Once all control messages have arrived.
  void check_all_called() const;

 private:
  // What must be the same on all ranks.
  struct Facts {
    std::uint8_t kind;
    std::uint8_t form;
    std::uint8_t op;  // See op_code().
    std::uint8_t assertions;
    std::int32_t root;
    std::uint64_t lengths;  // A hash of the blocks' lengths, where each rank names them all.
    Signature data;
  };
  struct Notice {
    std::uint32_t context;  // The receiver's base.
    std::uint32_t sequence;
    Facts facts;
    Signature block;  // What its sender sends to its receiver.
  };
  struct Heard {
    Notice notice;
    ProcessId from;
    const Site* site;
  };
  // One call of this rank, or one that others have come to first.
  struct Round {
    const Site* site = nullptr;
    std::string comm;
    Facts facts{};
    std::map<ProcessId, Signature> awaited;  // With the block that each is to send.
    std::vector<Heard> early;
  };
  using Key = std::pair<std::uint32_t, std::uint32_t>;
  class Description;

  Key begin(Comm& comm, const Description& description, Site& site);
  void agree(Comm& comm, Key key, std::span<std::int64_t> values);
  static void compare(Round& round, const Heard& heard);

  std::map<Key, Round> rounds_;
};

}  // namespace tagline::check
