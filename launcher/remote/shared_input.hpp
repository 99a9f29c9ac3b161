// One stream of input for several readers, each of which takes all of it at its own pace.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>

namespace tagline::launcher {

class SharedInput {
 public:
  // Gets a piece, or no bytes at the end.
  using Reader = std::function<void(std::string_view)>;

  // `wanted` asks for one call of supply(). `unwanted` says that the last reader has left.
  SharedInput(std::function<void()> wanted, std::function<void()> unwanted)
      : wanted_(std::move(wanted)), unwanted_(std::move(unwanted)) {}

  // All readers have to be there before the first supply(). Gives the reader's number.
  int add(Reader reader);
  // Leads to one call of the reader.
  void request(int reader);
  void remove(int reader);

  bool is_waiting() const { return is_waiting_; }
  // No bytes end the stream.
  void supply(std::string_view bytes);

 private:
  struct Position {
    Reader reader;
    std::size_t piece = 0;
    bool is_requested = false;
    bool has_left = false;
  };

  void deliver();
  bool deliver_one_round();

  std::function<void()> wanted_;
  std::function<void()> unwanted_;
  std::deque<Position> positions_;
  std::size_t readers_ = 0;
  std::deque<std::string> pieces_;  // Those that some reader has yet to get.
  std::size_t first_piece_ = 0;
  std::size_t kept_bytes_ = 0;
  bool is_waiting_ = false;
  bool has_ended_ = false;
  bool is_delivering_ = false;
};

}  // namespace tagline::launcher
