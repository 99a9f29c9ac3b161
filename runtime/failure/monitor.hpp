// Turns deaths and revocations into the damage of communicators, and ends what they make
// impossible. It costs a poll nothing until there is news.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "runtime/comm/comm.hpp"
#include "runtime/failure/listener.hpp"
#include "runtime/failure/obituaries.hpp"
#include "runtime/progress/progress.hpp"

namespace tagline::failure {

// Whether this process has heard of any death.
inline constinit bool has_deaths = false;

// Only of a communicator that has its identity.
CommName name_of(const Comm& comm);

class Monitor final : private CommObserver, private AmHandler {
 public:
  Monitor(Services& services, NewsLink& link);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  bool tolerates_deaths() const { return transport_.casualties().are_tolerated(); }

  // Only in between does it hear from mpiexec, and have a thread. No news is missed once listen()
  // has returned. rest() lets other threads in.
  void listen();
  void rest();

  // Any thread may call it, with the engine lock held.
  void hear(const News& news);

  // Ends every call on the communicator, at all its ranks.
  void revoke(Comm& comm);

  // The same in this process alone, for one whose other ranks will see the reason themselves.
  void give_up(Comm& comm, Loss loss);

  // For a thread that cannot poll: it throws if mpiexec knows that a member has died.
  void require_all_alive(const Comm& comm);

  // Polls, and waits until the deaths that have been heard of show as damage.
  void catch_up();

  // For the proofs of deadlock. No rank may be busy, and all must have heard the same.
  bool is_busy() const { return is_busy_ || !unechoed_.empty(); }
  std::uint32_t latest_news() const { return latest_news_; }

 private:
  void made(Comm& comm) override;
  void handle(ActiveMessage& revocation) override;

  void note_revocation(const CommName& name);
  void assess(Comm& comm);
  void assess_all();
  void tell_members(const Comm& comm);

  void stir() noexcept;
  Task work();
  bool take_step();
  void take_obituaries(Nanoseconds now);
  Nanoseconds judge_suspects(Nanoseconds now);

  Services& services_;
  Transport& transport_;
  NewsLink& link_;
  std::unique_ptr<Listener> listener_;
  std::uint32_t latest_news_ = 0;
  bool is_greeted_ = false;
  Nanoseconds patience_;

  Obituaries obituaries_;
  struct Death {
    ProcessName process;
    Nanoseconds grace_end;
  };
  std::vector<Death> deaths_;
  std::size_t deaths_past_grace_ = 0;

  std::set<CommName> revoked_;   // Those that no communicator here has taken up yet.
  std::set<CommName> unechoed_;  // By mpiexec, which has been told of them.

  bool is_busy_ = false;
  bool has_news_ = false;
  Nanoseconds next_step_ = 0;
  Nanoseconds quiet_from_ = 0;
  std::optional<HelperThread::Work> background_;
  Resumption resumption_;
  Task work_;
};

}  // namespace tagline::failure
