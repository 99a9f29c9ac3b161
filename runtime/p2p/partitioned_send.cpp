#include <algorithm>
#include <optional>

#include "runtime/base/wire.hpp"
#include "runtime/p2p/partitioned_request.hpp"

namespace tagline::p2p {
namespace {

class PartitionedSend final : public PartitionedRequest {
 public:
  PartitionedSend(Comm& comm, const Partitions& data, int destination, int tag)
      : PartitionedRequest(comm, data, destination, tag),
        elements_each_(data.count > 0 ? data.all.count / data.count : 0) {
    make_parts(data.count);
  }

  void seek_receiver() {
    if (peer_ == null_process) return;
    pair(Side::sender, bytes_of(PartitionSizes{partitions_.count,
                                               elements_each_ * partitions_.all.type->size()}));
  }

  void mark_ready(int first, int last) {
    if (!is_active()) fail(ErrorClass::request, "the request is not active; call MPI_Start");
    check_partition(first);
    check_partition(last);
    for (int number = first; number <= last; ++number) {
      if (parts_[number].is_marked)
        fail(ErrorClass::arg, "partition ", number, " is already ready");
    }
    if (!context_) comm_.progress().poll();
    for (int number = first; number <= last; ++number) {
      parts_[number].is_marked = true;
      if (peer_ == null_process && !std::exchange(parts_[number].is_posted, true)) count_off();
      if (context_) post(parts_[number], *context_);
    }
  }

  void collect(Status& /*status*/) override { conclude_parts(); }

  void describe(Needs& needs) const override {
    const auto unready = std::find_if(parts_.begin(), parts_.end(),
                                      [](const Part& part) { return !part.is_marked; });
    if (unready == parts_.end()) return needs.items.push_back(need_of_send(comm_, peer_, tag_));
    needs.items.push_back(
        {text("waiting for MPI_Pready of partition ", unready->number), {comm_.services().self}});
  }

 private:
  void begin() override {
    begin_round();
    count_off();
    review();
  }

  void give_up(Loss loss) override {
    const auto is_part = [&](ProcessId to, Envelope envelope) {
      return to == comm_.peers().process(peer_) && envelope.context() == context_;
    };
    if (peer_ != null_process) comm_.transport().sender.recall(is_part, loss);
    for (Part& part : parts_) {
      if (!std::exchange(part.is_posted, true)) part.lose(loss);
    }
  }

  void paired(std::string_view body) override {
    const auto context = take<std::uint32_t>(body);
    context_ = context;
    for (Part& part : parts_) {
      if (part.is_marked) post(part, context);
    }
  }

  void post(Part& part, std::uint32_t context) {
    if (std::exchange(part.is_posted, true)) return;
    comm_.transport().sender.send(
        comm_.peers().process(peer_), Envelope::of(Traffic::user, context, part.number),
        partitions_.all.slice(part.number * elements_each_, elements_each_), Delivery::standard,
        part);
  }

  void part_completed(Part& /*part*/) noexcept override { count_off(); }

  std::int64_t elements_each_;
  std::optional<std::uint32_t> context_;  // The receiver's.
};

}  // namespace

Ref<Request> make_partitioned_send(Comm& comm, const Partitions& data, int destination, int tag) {
  auto request = make<PartitionedSend>(comm, data, destination, tag);
  request->seek_receiver();
  return request;
}

void mark_ready(Request& send, int first_partition, int last_partition) {
  const Ref<PartitionedSend> request = dynamic_cast<PartitionedSend*>(&send);
  if (!request) fail(ErrorClass::request, "the request is not from MPI_Psend_init");
  request->mark_ready(first_partition, last_partition);
}

}  // namespace tagline::p2p
