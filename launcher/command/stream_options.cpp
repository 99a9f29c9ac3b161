#include "launcher/command/stream_options.hpp"

#include "launcher/command/host_list.hpp"
#include "launcher/host/cpus.hpp"
#include "launcher/job/output_pattern.hpp"
#include "runtime/base/text.hpp"

namespace tagline::launcher {
namespace {

// Takes Open MPI's qualifiers off the end. Any other colon belongs to the name.
Words take_qualifiers(std::string& word) {
  Words qualifiers;
  for (std::size_t colon = 0; (colon = word.rfind(':')) != std::string::npos; word.erase(colon)) {
    const Words last = split(lower_case(word.substr(colon + 1)), ',');
    const auto is_known = [](auto& name) { return is_among(name, "nocopy copy nojobid raw"); };
    if (last.empty() || !std::ranges::all_of(last, is_known)) break;
    append(qualifiers, last);
  }
  return qualifiers;
}

}  // namespace

InputOptions read_input_ranks(const Given& ranks) {
  if (is_among(ranks.value, "all none")) return {{}, ranks.value == "all"};
  auto numbers = parse_numbers(ranks.value, most_ranks);
  if (!numbers) ranks.refuse("a rank, a list such as 0,2-4, all or none");
  std::ranges::sort(*numbers);
  return {*numbers};
}

std::string read_pattern(const Given& pattern) {
  if (!is_pattern(pattern.value)) pattern.refuse("only %r, %R, %g, %G, %h, %p, %t, %T and %%");
  return pattern.value;
}

void read_output_directory(const Given& directory, OutputOptions& output) {
  std::string path = directory.value;
  const Words qualifiers = take_qualifiers(path);
  if (path.empty()) directory.refuse("a directory");
  const std::string folder =
      text(literal_pattern(path), contains(qualifiers, "nojobid") ? "" : "/%G", "/rank.%R/");
  output.file = folder + "stdout";
  output.error_file = folder + "stderr";
  output.is_copied = !contains(qualifiers, "nocopy");
}

void read_output_directives(const Given& directives, OutputOptions& output) {
  for (std::string directive : split(directives.value, ',')) {
    const std::size_t equals = directive.find('=');
    const std::string key = lower_case(directive.substr(0, equals));
    if (equals != std::string::npos && is_among(key, "dir directory")) {
      read_output_directory({directives.source, directive.substr(equals + 1)}, output);
      continue;
    }
    const Words qualifiers = take_qualifiers(directive);
    const std::string name = lower_case(directive);
    if (key == "file" && equals != std::string::npos && directive.size() > equals + 1) {
      const std::string stem = literal_pattern(directive.substr(equals + 1)) + ".%G.%R";
      output.file = stem + ".out";
      output.error_file = stem + ".err";
      output.is_copied = !contains(qualifiers, "nocopy");
    } else if (is_among(name, "tag tag-detailed tag-fullname rank")) {
      output.has_ranks = true;
    } else if (name == "timestamp") {
      output.has_timestamps = true;
    } else if (is_among(name, "merge merge-stderr-to-stdout")) {
      output.merges_errors = true;
    } else if (!name.empty()) {
      directives.refuse("tag, timestamp, merge-stderr-to-stdout, dir=DIR or file=NAME");
    }
  }
}

}  // namespace tagline::launcher
