// Chooses between a channel's ring and a single copy, for each class of length, by measuring.
//
// Which is faster depends on the processor, on whether both ranks send, and on whose cache holds
// the buffers. So now and then a few messages try the other way. A way also slows the program's own
// use of the buffers, so the time between messages counts too, as long as it is short.
#pragma once

#include "runtime/base/clock.hpp"

namespace tagline {

class RendezvousTuner {
 public:
  struct Choice {
    enum class Role : std::uint8_t { unmeasured, usual, trial };

    bool is_single_copy = false;
    Role role = Role::unmeasured;
  };

  Choice choose(std::int64_t length);
  // `traffic` is the running total of what this process has sent and received, since all of that
  // shares its time.
  void record(std::int64_t length, Choice choice, Nanoseconds matched, Nanoseconds done,
              std::int64_t traffic);

 private:
  struct Sample {
    int messages = 0;
    double sum = 0;  // Of costs, in nanoseconds for a byte.
    double worst = 0;
  };
  struct SizeClass {
    bool is_single_copy = false;
    bool is_on_trial = false;  // Until the verdict.
    std::int64_t messages = 0;
    int since_trial = 0;  // It is negative during one.
    int pause = 64;
    Sample usual;
    Sample trial;
    int usual_samples = 0;
    double usual_cost = 0;  // A moving average.
    double cost_at_trial = 0;
  };

  SizeClass& class_of(std::int64_t length);

  SizeClass classes_[7];
  Nanoseconds last_done_ = 0;
  std::int64_t last_traffic_ = 0;
};

}  // namespace tagline
