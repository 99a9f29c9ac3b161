#include "runtime/io/shared_pointer.hpp"

#include <atomic>
#include <map>

#include "runtime/base/wire.hpp"
#include "runtime/coll/share_segment.hpp"
#include "runtime/comm/hosts.hpp"
#include "runtime/io/agreement.hpp"

namespace tagline::io {
namespace {

// The owner gets the bytes to add to a pointer, and sends back the place that it had.
struct PointerMessage {
  std::uint64_t pointer;  // Zero in an answer.
  std::uint64_t question;
  std::int64_t value;
};

}  // namespace

// Passes the messages of all files to the pointer or the task that they are for.
class PointerServer final : public Object, private AmHandler {
 public:
  explicit PointerServer(AmPort& port) : port_(port) {
    port.set_handler(AmType::file_pointer, this);
  }

  std::uint64_t last_number = 0;
  std::map<std::uint64_t, SharedPointer*> kept;
  std::map<std::uint64_t, std::int64_t> answers;

 private:
  void handle(ActiveMessage& message) override {
    std::string_view bytes = message.payload;
    const auto [pointer, question, value] = take<PointerMessage>(bytes);
    if (pointer == 0) {
      answers[question] = value;
    } else if (const auto found = kept.find(pointer); found != kept.end()) {
      const PointerMessage answer{0, question, found->second->add(value)};
      port_.send(message.sender, AmType::file_pointer, bytes_of(answer));
    }
  }

  AmPort& port_;
};

SharedPointer::SharedPointer(Comm& comm, std::int64_t place) : comm_(comm) {
  if (comm.size() > 1 && Hosts::are_one(comm)) {
    coll::Exchange x(comm, coll::Kind::file);
    x.run(coll::share_segment(x, {}, sizeof kept_, true, region_));
  }
  if (region_) place_ = reinterpret_cast<std::int64_t*>(region_->data());
  if (!region_ && is_owner()) place_ = &kept_;
  if (is_owner()) *place_ = place;
  if (comm.size() == 1) return;
  if (!region_)
    server_ = &get_or_make(comm.services().file_pointers, comm.transport().active_messages);
  if (server_ && is_owner()) {
    server_->kept[number_ = ++server_->last_number] = this;
    answering_.emplace();
  }
  // This also keeps the others from a shared place until it is set.
  take_from_first_rank(comm, &number_, sizeof number_);
}

SharedPointer::~SharedPointer() {
  if (server_ && is_owner()) server_->kept.erase(number_);
}

std::int64_t SharedPointer::add(std::int64_t bytes) {
  return std::atomic_ref(*place_).fetch_add(bytes);
}

std::int64_t SharedPointer::replace(std::int64_t place) {
  return std::atomic_ref(*place_).exchange(place);
}

Task SharedPointer::advance(std::int64_t bytes, std::int64_t& before) {
  if (place_) {
    before = add(bytes);
    co_return;
  }

  const PointerMessage request{number_, ++server_->last_number, bytes};
  comm_.transport().active_messages.send(comm_.group().process(0), AmType::file_pointer,
                                         bytes_of(request));
  const auto is_answered = [&] {
    return server_->answers.contains(request.question) || comm_.end_of_collectives();
  };
  co_await comm_.progress().until(is_answered);
  const auto answer = server_->answers.extract(request.question);
  if (const auto loss = comm_.end_of_collectives(); loss && !answer) loss->raise();
  before = answer.mapped();
}

void SharedPointer::describe(Needs& needs) const {
  needs.items.push_back({text("on ", comm_.label(), ", waiting for the shared pointer from rank 0"),
                         {comm_.group().process(0)}});
}

}  // namespace tagline::io
