// What the windows of a process share: it hands them their active messages, and does the work that
// they put off.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/comm/comm.hpp"

namespace tagline::rma {

class Window;

// Work for the next poll. It is no Task, since the helper thread may not always run those.
class Chore : public Object {
 public:
  // It must not wait.
  virtual void proceed() = 0;

 private:
  friend class Service;
  bool is_due_ = false;
};

class Service final : public Object, private AmHandler {
 public:
  static Service& of(Services& services);
  explicit Service(Services& services);
  ~Service() override;

  std::uint64_t new_window_id() { return ++last_id_; }
  void enrol(std::uint64_t id, Window& window) { windows_.emplace(id, &window); }
  // Afterwards no active message reaches the window, and none of its chores is due.
  void dismiss(std::uint64_t id);

  // UCX callbacks may call it.
  void schedule(Chore& chore) noexcept;
  // True if there were any.
  bool do_chores() noexcept;

 private:
  void handle(ActiveMessage& message) override;
  Task pump();

  Progress& progress_;
  std::uint64_t last_id_ = 0;
  std::unordered_map<std::uint64_t, Window*> windows_;
  std::vector<Ref<Chore>> chores_;
  Resumption pump_resumption_;
  bool pump_is_scheduled_ = false;
  Task pump_;
};

}  // namespace tagline::rma
