// What the system shows of the helper thread.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <thread>
#include <utility>

// How often each has gone to sleep, by its folder in /proc.
inline std::map<std::string, std::string> helper_threads() {
  std::map<std::string, std::string> sleeps;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string word;
    std::ifstream(thread.path() / "comm") >> word;
    if (word != "tagline-helper") continue;
    std::ifstream status(thread.path() / "status");
    while (status >> word && word != "voluntary_ctxt_switches:") continue;
    status >> sleeps[thread.path()];
  }
  return sleeps;
}

// It does not return while a helper thread dozes.
inline void await_parking() {
  for (auto before = helper_threads();;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (std::exchange(before, helper_threads()) == helper_threads()) return;
  }
}
