#include "launcher/job/output_pattern.hpp"

#include <chrono>
#include <ctime>

#include "runtime/base/text.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

const auto start_of_mpiexec = std::chrono::steady_clock::now();

std::string date_and_time() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char words[64];
  return {words, std::strftime(words, sizeof words, "%F %T", localtime_r(&now, &local))};
}

std::string value_of_code(char code, const PatternValues& values) {
  using std::chrono::steady_clock;
  switch (code) {
    case 'r': return text(values.rank);
    case 'R': {
      const std::string digits = text(values.rank);
      return std::string(text(values.job_size - 1).size() - digits.size(), '0') + digits;
    }
    case 'g': return text(values.job);
    case 'G': return text(values.job + 1);
    case 'p': return text(values.host_number);
    case 'h': return values.host;
    case 't': return text((steady_clock::now() - start_of_mpiexec) / std::chrono::seconds(1));
    case 'T': return date_and_time();
    default: return "%";
  }
}

}  // namespace

bool is_pattern(std::string_view pattern) {
  for (std::size_t at = 0; (at = pattern.find('%', at)) != std::string_view::npos; at += 2) {
    if (pattern.find_first_of("rRgGphtT%", at + 1) != at + 1) return false;
  }
  return true;
}

std::string literal_pattern(std::string_view words) { return replaced(words, "%", "%%"); }

std::string expand_pattern(std::string_view pattern, const PatternValues& values) {
  std::string result;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '%' && at + 1 < pattern.size()) {
      result += value_of_code(pattern[++at], values);
    } else {
      result += pattern[at];
    }
  }
  return result;
}

}  // namespace tagline::launcher
