// A performance variable, and a handle to one. The totals always run; a handle shows how much its
// total has grown while the handle was started, so no handle affects another.
#pragma once

#include "libmpi/tools/arguments.hpp"
#include "libmpi/tools/categories.hpp"
#include "runtime/base/clock.hpp"

namespace tagline::tools {

struct PerformanceVariable {
  // A level shows the present state, so it can be neither stopped nor written.
  bool is_level() const { return variable_class == MPI_T_PVAR_CLASS_LEVEL; }
  bool is_timer() const { return variable_class == MPI_T_PVAR_CLASS_TIMER; }

  const char* name;
  int variable_class;
  Category category;
  std::int64_t (*total)();
  const char* description;
};

class PerformanceHandle {
 public:
  explicit PerformanceHandle(const PerformanceVariable& variable) : variable_(&variable) {}

  bool is_level() const { return variable_->is_level(); }

  void start() { run(true); }
  void stop() { run(false); }
  void reset() { set(0); }

  void read(void* buffer) const {
    if (variable_->is_timer()) {
      give(static_cast<double*>(buffer), static_cast<double>(value()) / second);
    } else {
      give(static_cast<unsigned long long*>(buffer), value());
    }
  }

  void write(const void* buffer) {
    if (!variable_->is_timer()) return set(*static_cast<const unsigned long long*>(buffer));
    const double seconds = *static_cast<const double*>(buffer);
    require(seconds >= 0 && seconds < 1e9, MPI_T_ERR_INVALID);
    set(static_cast<std::uint64_t>(seconds * second));
  }

 private:
  std::uint64_t running_total() const { return is_started_ || is_level() ? variable_->total() : 0; }
  std::uint64_t value() const { return offset_ + running_total(); }

  void set(std::uint64_t wanted) {
    require(!is_level(), MPI_T_ERR_PVAR_NO_WRITE);
    offset_ = wanted - running_total();
  }

  void run(bool is_started) {
    require(!is_level(), MPI_T_ERR_PVAR_NO_STARTSTOP);
    const std::uint64_t so_far = value();
    is_started_ = is_started;
    set(so_far);
  }

  const PerformanceVariable* variable_;
  std::uint64_t offset_ = 0;
  bool is_started_ = false;
};

}  // namespace tagline::tools
