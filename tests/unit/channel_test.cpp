// Both ends of a channel in one process, with a model of UCX's matcher and of the clock between
// them.
#include <algorithm>
#include <deque>
#include <list>
#include <random>

#include "runtime/base/counters.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/datatype/shared_writer.hpp"
#include "runtime/transport/shm/channel_matcher.hpp"
#include "runtime/transport/shm/channel_writer.hpp"
#include "tests/support/catch.hpp"

using namespace tagline;

namespace {

Nanoseconds model_time = 1;

class ChannelModel {
 public:
  struct Message {
    Envelope envelope;
    std::vector<char> data;
    std::vector<char> room;
    MessageDescriptor* descriptor = nullptr;  // Null if UCX carries the data itself.
    ChannelReader::Message* incoming = nullptr;
  };

  ChannelModel() {
    matcher_.add(std::make_unique<ChannelReader>(*channel_, [] { return model_time; }));
  }

  // False if the channel has no room.
  bool send(std::uint32_t tag, std::int64_t length) {
    if (length != rts_bytes && !writer_.has_room_for(length)) return false;
    Message& message = messages_.emplace_back(Envelope::of(Traffic::user, 0, tag));
    message.data.resize(length, static_cast<char>(messages_.size()));
    for (std::int64_t at = 0; at < length; at += 61)
      message.data[at] = static_cast<char>(++filler_);
    if (length == rts_bytes) {
      wire_.emplace_back(Escape{message.envelope, writer_.published()}, nullptr);
    } else {
      message.descriptor = &writer_.publish(message.envelope, length, payload_of(message));
      if (length < rendezvous_bytes) writer_.write_eager(*message.descriptor, payload_of(message));
    }
    wire_.emplace_back(Escape{}, &message);
    return true;
  }

  void deliver_one() {
    if (wire_.empty()) return;
    const auto [escape, message] = wire_.front();
    wire_.pop_front();
    message ? unexpected_.push_back(message) : matcher_.add(escape);
  }

  enum class Use : std::uint8_t { probe, claim, receive };
  void match(std::uint32_t tag, Use use) {
    const auto found = std::ranges::find_if(unexpected_, [&](const Message* message) {
      return message->envelope.tag() == static_cast<int>(tag);
    });
    if (found == unexpected_.end()) return;
    Message& message = **found;
    if (use != Use::probe) unexpected_.erase(found);
    if (use == Use::receive) return receive(message, nullptr);
    if (use == Use::claim) claimed_.push_back(&message);
    REQUIRE(matcher_.probe(message.envelope, use == Use::claim ? handle_of(message) : nullptr) ==
            std::ssize(message.data));
  }

  void receive_claimed(std::size_t which) {
    if (claimed_.empty()) return;
    Message& message = *claimed_[which % claimed_.size()];
    std::erase(claimed_, &message);
    receive(message, handle_of(message));
  }

  void step_sender(bool is_idle) {
    std::erase_if(writing_, [&](Message* message) {
      return writer_.write_rendezvous(*message->descriptor, payload_of(*message), is_idle) ==
             std::ssize(message->data);
    });
  }

  void step_receiver() {
    std::erase_if(reading_, [&](Message* message) {
      ChannelReader::Message& incoming = *message->incoming;
      incoming.reader->read(incoming, {message->room.data(), nullptr, std::ssize(message->room)});
      if (!incoming.is_done()) return false;
      REQUIRE((message->room == message->data));
      ++received_;
      message->room = std::vector<char>();
      return true;
    });
  }

  // With both ends at work, all that was sent must arrive.
  void drain(std::uint32_t tags) {
    for (int round = 0; received_ < messages_.size() || !writing_.empty(); ++round) {
      REQUIRE(round < 10'000);
      deliver_one();
      match(round % tags, Use::receive);
      receive_claimed(0);
      step_sender(round % 2 == 0);
      step_receiver();
    }
  }

  std::size_t received() const { return received_; }

 private:
  static ucp_recv_desc* handle_of(Message& message) {
    return reinterpret_cast<ucp_recv_desc*>(&message);
  }
  Payload payload_of(const Message& message) { return {message.data.data(), nullptr, &copier_}; }

  void receive(Message& message, const ucp_recv_desc* claim) {
    message.incoming = matcher_.match(message.envelope, claim);
    REQUIRE((message.incoming ? message.incoming->descriptor : nullptr) == message.descriptor);
    if (!message.incoming) return void(++received_);
    message.room.resize(message.data.size());
    reading_.push_back(&message);
    if (!message.descriptor->is_rendezvous()) return;
    writing_.push_back(&message);
    message.incoming->reader->begin_rendezvous(
        *message.incoming, {message.room.data(), nullptr, std::ssize(message.room)});
  }

  std::unique_ptr<Channel> channel_ = std::make_unique<Channel>();
  ChannelWriter writer_{*channel_};
  SharedWriter copier_{Settings::from_environment()};
  ChannelMatcher matcher_;
  std::list<Message> messages_;
  std::deque<std::pair<Escape, Message*>> wire_;
  std::vector<Message*> unexpected_, claimed_, writing_, reading_;
  std::size_t received_ = 0;
  unsigned filler_ = 0;
};

}  // namespace

TEST_CASE("a channel delivers each message whole, however its two ends interleave") {
  const unsigned seed = GENERATE(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  INFO("seed " << seed);
  std::mt19937 random(seed);
  constexpr std::int64_t short_lengths[] = {rts_bytes, rts_bytes, channel_bytes,
                                            2049,      9001,      33'000};
  constexpr std::int64_t long_lengths[] = {rendezvous_bytes - 1, rendezvous_bytes, 1'100'003};
  const std::uint32_t tags = 1 + seed % 3;
  // Each seed has its own mixture, so that some starve the sender and some the receiver.
  std::vector<double> weights(7);
  for (double& weight : weights) weight = 1.0 + static_cast<double>(random() % 8);
  std::discrete_distribution<int> action(weights.begin(), weights.end());
  ChannelModel model;
  for (int step = 0; step < 2500; ++step) {
    const auto tag = static_cast<std::uint32_t>(random() % tags);
    switch (action(random)) {
      case 0:
        model.send(tag, random() % (seed % 4 == 0 ? 2 : 12) == 0 ? long_lengths[random() % 3]
                                                                 : short_lengths[random() % 6]);
        break;
      case 1: model.deliver_one(); break;
      case 2: model.match(tag, static_cast<ChannelModel::Use>(random() % 3)); break;
      case 3: model.receive_claimed(random()); break;
      case 4: model.step_sender(random() % 2 == 0); break;
      case 5: model.step_receiver(); break;
      default: model_time += 20 * microsecond;
    }
  }
  model.drain(tags);
  CHECK(model.received() > 30);
}

TEST_CASE("an unreceived message fills a channel, and receiving it makes room again") {
  const std::int64_t length = GENERATE(as<std::int64_t>{}, 2048, 100'000);
  ChannelModel model;
  int sent = 0;
  while (model.send(0, length)) REQUIRE(++sent < Channel::descriptor_count);
  CHECK(sent ==
        std::min(Channel::descriptor_count - 1, Channel::longest_lead / Channel::padded(length)));
  model.drain(1);
  CHECK(model.send(0, length));
}

TEST_CASE("the sender can finish a single copy alone") {
  const ProcessIdentity self = ProcessIdentity::own();
  const bool is_allowed = PeerMemory(self).is_readable();
  ChannelModel model;
  int by_sender = 0;
  for (std::size_t sent = 1; sent <= 30; ++sent) {
    REQUIRE(model.send(0, 1'100'003));
    model.deliver_one();
    model.match(0, ChannelModel::Use::receive);
    const std::int64_t before = counters.single_copy_bytes;
    model.step_sender(true);
    by_sender += counters.single_copy_bytes - before == 1'100'003 ? 1 : 0;
    model.drain(1);
  }
  CHECK((is_allowed ? by_sender >= 8 : by_sender == 0));
}

TEST_CASE("the faster way for long messages is found, also when it changes") {
  const std::int64_t length = GENERATE(as<std::int64_t>{}, 300'000, 64 << 20);
  RendezvousTuner tuner;
  Nanoseconds now = 0;
  // Of 1,000 messages, how many take a single copy. A way may slow the program between messages.
  const auto run = [&](Nanoseconds ring, Nanoseconds single_copy, Nanoseconds aftermath = 0) {
    int copies = 0;
    for (int i = 0; i < 1000; ++i) {
      const auto choice = tuner.choose(length);
      const Nanoseconds matched = now += 50 + (choice.is_single_copy ? aftermath : 0);
      tuner.record(length, choice, matched, now += choice.is_single_copy ? single_copy : ring, 0);
      copies += choice.is_single_copy ? 1 : 0;
    }
    return copies;
  };
  CHECK(run(100, 60) > 930);
  // A change is followed within two of the shortest pauses, and trials take a few messages more.
  CHECK(run(100, 300) < 150);
  CHECK(run(400, 300) > 850);
  CHECK(run(100, 80, 70) < 150);
}
