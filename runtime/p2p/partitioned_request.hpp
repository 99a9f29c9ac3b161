// What both sides of a partitioned operation are made of.
#pragma once

#include <deque>
#include <string_view>

#include "runtime/p2p/partitioned.hpp"

namespace tagline::p2p {

// The body of the sender's keyed message. The receiver's is its context.
struct PartitionSizes {
  std::int64_t count;
  std::int64_t bytes_each;
};

class PartitionedRequest : public Request {
 public:
  ~PartitionedRequest() override { comm_.damage_observers.erase(this); }

  void cancel() override;

 protected:
  enum class Side : std::uint8_t { sender, receiver };

  // The message of one of the sender's partitions.
  struct Part final : Transfer {
    Part(PartitionedRequest& of, int index) : request(of), number(index) {}
    void completed() noexcept override { request.part_completed(*this); }

    PartitionedRequest& request;
    int number;
    bool is_marked = false;  // In this round it is ready to go, or has arrived.
    bool is_posted = false;  // In this round. Only the sender keeps it.
  };

  PartitionedRequest(Comm& comm, const Partitions& partitions, int peer, int tag)
      : Request(&comm),
        comm_(comm),
        partitions_(partitions),
        peer_(peer),
        tag_(tag),
        type_(partitions.all.type) {}

  // Sends this side's keyed message, and has paired() called with the other's.
  void pair(Side side, std::string_view body);
  virtual void paired(std::string_view body) = 0;
  virtual void part_completed(Part& part) noexcept = 0;

  // Ends the round if it is lost. It may complete the request.
  void review();
  virtual void give_up(Loss loss) = 0;

  void make_parts(std::int64_t count);
  void begin_round();
  // The last one completes the request, and may destroy it.
  void count_off() noexcept {
    if (--unfinished_ == 0) complete();
  }
  void conclude_parts();
  void check_partition(int partition) const;

  Comm& comm_;
  Partitions partitions_;
  int peer_;
  int tag_;
  std::deque<Part> parts_;

 private:
  Ref<const Datatype> type_;
  std::int64_t unfinished_ = 0;
};

}  // namespace tagline::p2p
