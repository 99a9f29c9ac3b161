#include "launcher/remote/slurm_gpus.hpp"

#include "launcher/command/host_list.hpp"
#include "launcher/command/node_list.hpp"
#include "launcher/host/cpus.hpp"
#include "launcher/host/spawn.hpp"
#include "launcher/system/pipes.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

// "gpu:a100:2(IDX:0,3),gpu:v100:1(IDX:1),mps:50" is three.
int gpus_among(std::string_view resources) {
  std::size_t count = 0;
  for (const std::string& resource : split(resources, ')')) {
    const std::size_t open = resource.find("(IDX:");
    const std::string head = resource.substr(0, open);
    const std::string name = head.substr(head.rfind(',') + 1);
    if (open == std::string::npos || name.substr(0, name.find(':')) != "gpu") continue;
    const auto devices = parse_numbers(resource.substr(resource.find(':', open) + 1));
    if (devices) count += devices->size();
  }
  return static_cast<int>(count);
}

}  // namespace

bool steps_need_gpu_counts(const Environment& environment) {
  const auto is_set = [&](const char* name) { return !value_of(environment, name).empty(); };
  return is_set("SLURM_GPUS") || is_set("SLURM_GPUS_PER_TASK") || is_set("SLURM_GPUS_PER_SOCKET") ||
         is_set("SLURM_NTASKS_PER_GPU") ||
         value_of(environment, "SLURM_TRES_PER_TASK").find("gpu") != std::string::npos;
}

GpuCounts ask_for_gpu_counts(const Environment& environment, const Inheritance& inheritance) try {
  const Program scontrol{
      .command = {"scontrol", "--details", "show", "job", value_of(environment, "SLURM_JOB_ID")},
      .environment = environment};
  DescriptorPair pipe = make_pipe();
  spawn({find_program(scontrol),
         scontrol.command,
         assignments_of(environment),
         "",
         {{pipe.theirs.get(), STDOUT_FILENO}}},
        inheritance);
  pipe.theirs = {};
  std::string answer;
  char piece[4096];
  for (ssize_t count = 0; (count = read(pipe.ours.get(), piece, sizeof piece)) > 0;) {
    answer.append(piece, count);
  }
  return parse_gpu_counts(answer);
} catch (const Failure&) {
  return {};
}

// Nodes that are alike share a line: "Nodes=n[1-2] CPU_IDs=0-7 Mem=0 GRES=gpu:2(IDX:0-1)".
GpuCounts parse_gpu_counts(std::string_view answer) {
  GpuCounts counts;
  for (const std::string& line : lines_of(answer)) {
    const Words words = split(trimmed(line), ' ');
    if (words.empty() || !words.front().starts_with("Nodes=")) continue;
    const auto value = [](const std::string& word) { return word.substr(word.find('=') + 1); };
    const auto resources = std::ranges::find_if(
        words, [](const std::string& word) { return word.starts_with("GRES"); });
    if (resources == words.end()) continue;
    for (const std::string& node : expand_node_list(value(words.front()))) {
      counts[host_key(node)] = gpus_among(value(*resources));
    }
  }
  return counts;
}

}  // namespace tagline::launcher
