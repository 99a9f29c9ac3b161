#include <algorithm>

#include "runtime/base/wire.hpp"
#include "runtime/p2p/partitioned_request.hpp"

namespace tagline::p2p {
namespace {

class PartitionedReceive final : public PartitionedRequest {
 public:
  PartitionedReceive(Comm& comm, const Partitions& room, int source, int tag)
      : PartitionedRequest(comm, room, source, tag),
        context_(comm.services().reserve_contexts(1)) {}

  void seek_sender() {
    if (peer_ != null_process) pair(Side::receiver, bytes_of(context_.base()));
  }

  bool has_arrived(int partition) {
    check_partition(partition);
    const bool is_over = comm_.progress().test([&] { return !is_pending() || holds(partition); });
    if (loss_ && !holds(partition)) loss_->raise();
    return is_over;
  }

  void collect(Status& status) override {
    status = peer_ == null_process ? null_process_status
                                   : Status{peer_, tag_, offset_of(std::ssize(parts_))};
    conclude_parts();
    if (loss_) loss_->raise();
  }

  void describe(Needs& needs) const override {
    needs.items.push_back(need_of_receive(comm_, peer_, tag_));
    needs.items.back().is_cancellable = false;
  }

 private:
  const Buffer& room() const { return partitions_.all; }
  // Where the sender's partition begins in the packed form of the buffer. Any excess is cut off.
  std::int64_t offset_of(std::int64_t number) const {
    return std::min(number * bytes_each_, room().bytes());
  }

  bool holds(int partition) const {
    const std::int64_t length = room().bytes() / partitions_.count;
    if (bytes_each_ == 0 || length == 0) return false;
    const std::int64_t last = ((partition + 1) * length - 1) / bytes_each_;
    for (std::int64_t number = partition * length / bytes_each_; number <= last; ++number) {
      if (number >= std::ssize(parts_) || !parts_[number].is_marked) return false;
    }
    return true;
  }

  void begin() override {
    if (peer_ == null_process) return complete();
    if (is_paired_) post_all();
    review();
  }

  void give_up(Loss loss) override {
    if (!is_paired_) {
      loss_ = loss;
      return complete();
    }
    const bool has_died = comm_.damage()->death_of(comm_.peers().process(peer_)).has_value();
    for (Part& part : parts_) comm_.transport().receiver.give_up(part, loss, has_died);
  }

  void paired(std::string_view body) override {
    const auto sizes = take<PartitionSizes>(body);
    is_paired_ = true;
    bytes_each_ = sizes.bytes_each;
    make_parts(sizes.count);
    if (!room().is_contiguous() && room().bytes() > 0 && bytes_each_ % room().type->size() != 0) {
      staging_.resize(room().bytes());
    }
    if (is_pending()) post_all();
    review();
  }

  Buffer room_for(int number) const {
    const std::int64_t offset = offset_of(number);
    const std::int64_t length = offset_of(number + 1) - offset;
    if (length == 0) return byte_buffer(nullptr, 0);
    if (!staging_.empty()) return byte_buffer(staging_.data() + offset, length);
    if (room().is_contiguous()) return byte_buffer(room().start() + offset, length);
    return room().slice(offset / room().type->size(), length / room().type->size());
  }

  void post_all() {
    begin_round();
    for (Part& part : parts_) {
      comm_.transport().receiver.receive(
          {Envelope::of(Traffic::user, context_.base(), part.number)}, room_for(part.number), part);
    }
    count_off();
  }

  void part_completed(Part& part) noexcept override {
    if (!staging_.empty() && part.outcome() == Outcome::delivered) {
      const std::int64_t offset = offset_of(part.number);
      unpack(room(), offset, staging_.data() + offset, part.received_bytes());
    }
    part.is_marked = part.outcome() != Outcome::lost;
    if (!part.is_marked) loss_ = part.loss();
    count_off();
  }

  ContextRange context_;
  bool is_paired_ = false;
  std::optional<Loss> loss_;
  std::int64_t bytes_each_ = 0;
  // The packed form, for when the sender's partitions end inside elements of a type with gaps.
  std::vector<std::byte> staging_;
};

}  // namespace

Ref<Request> make_partitioned_receive(Comm& comm, const Partitions& room, int source, int tag) {
  auto request = make<PartitionedReceive>(comm, room, source, tag);
  request->seek_sender();
  return request;
}

bool has_arrived(Request& receive, int partition) {
  const Ref<PartitionedReceive> request = dynamic_cast<PartitionedReceive*>(&receive);
  if (!request) fail(ErrorClass::request, "the request is not from MPI_Precv_init");
  return request->has_arrived(partition);
}

}  // namespace tagline::p2p
