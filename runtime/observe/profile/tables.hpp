// Finds the entries of a rank's record, and adds each at its first use. Once the record is full, it
// gives spare ones that nobody reads.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "runtime/observe/observer.hpp"
#include "runtime/observe/profile/record_file.hpp"

namespace tagline::observe {

class Tables {
 public:
  struct Site {
    const void* address;
    const char* function;
    report::Tally* tally;
    bool polls;  // Its function only looks whether something has happened.
  };

  explicit Tables(RecordFile& file) : file_(file) {}

  const Site& site(const Call& call) {
    const auto address = reinterpret_cast<std::uintptr_t>(call.site);
    const Site*& recent = recent_sites_[(address ^ address >> 9) % recent_sites_.size()];
    if (rarely(!recent || recent->address != call.site || recent->function != call.function))
      recent = &find_site(call);
    return *recent;
  }
  report::Peer& peer(ProcessId process) {
    report::Peer* known = process < std::ssize(peers_) ? peers_[process] : nullptr;
    return usually(known) ? *known : add_peer(process);
  }
  [[gnu::noinline]] report::Wait& wait(const report::Tally& tally, ProcessId process,
                                       bool is_collective);
  report::Resource& resource(bool is_file, const std::string& name);

  const Directory* directory = nullptr;  // It names the peers.

 private:
  [[gnu::noinline]] const Site& find_site(const Call& call);
  [[gnu::noinline]] report::Peer& add_peer(ProcessId process);

  RecordFile& file_;
  std::array<const Site*, 512> recent_sites_{};
  std::map<std::pair<const void*, const char*>, Site> sites_;
  std::vector<report::Peer*> peers_;
  std::map<std::tuple<const report::Tally*, ProcessId, bool>, report::Wait*> waits_;
  std::map<std::string, report::Resource*> resources_[2];

  report::Tally spare_tally_{};
  report::Peer spare_peer_{};
  report::Wait spare_wait_{};
  report::Resource spare_resource_{};
};

}  // namespace tagline::observe
