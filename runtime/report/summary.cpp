#include <algorithm>

#include "runtime/base/text.hpp"
#include "runtime/report/findings.hpp"
#include "runtime/report/formats.hpp"

namespace tagline::report {
namespace {

constexpr std::size_t most_summary_sites = 5;
constexpr std::size_t most_summary_findings = 4;

std::string summary_row(const Words& cells, const std::string& site) {
  constexpr std::size_t width = 9;
  std::string row;
  for (const std::string& cell : cells) {
    row += text(std::string(width - std::min(width - 1, cell.size()), ' '), cell);
  }
  return text(row, "  ", site);
}

}  // namespace

Words summary_of(const Profile& profile) {
  const std::size_t ranks = profile.ranks.size();
  Words lines{text("profile: ", ranks, ranks == 1 ? " rank" : " ranks", " ran ",
                   duration_in_words(profile.longest_run), ", ",
                   share_in_words(profile.in_mpi, profile.seconds), " of it in MPI and ",
                   share_in_words(profile.waiting, profile.seconds), " waiting")};
  if (!profile.sites.empty())
    lines.push_back(summary_row({"share", "per rank", "waiting", "calls"}, "call site"));
  for (std::size_t i = 0; i < std::min(most_summary_sites, profile.sites.size()); ++i) {
    const CallSite& site = *profile.sites[i];
    const std::string where = site.place.in_words();
    lines.push_back(summary_row(
        {share_in_words(site.total.seconds, profile.seconds),
         duration_in_words(site.total.seconds / static_cast<double>(site.ranks.size())),
         share_in_words(site.total.waiting, site.total.seconds), text(site.total.calls)},
        text(site.function, where.empty() ? "" : " in ", where)));
  }
  Words remarks = findings_of(profile);
  remarks.resize(std::min(remarks.size(), most_summary_findings));
  append(remarks, caveats_of(profile));
  for (const std::string& remark : remarks) lines.push_back(text("  ", remark));
  // A name must neither add lines nor steer the terminal.
  for (std::string& line : lines) {
    std::ranges::replace_if(line, [](char c) { return (c & 0xff) < ' ' || c == 0x7f; }, '?');
  }
  return lines;
}

}  // namespace tagline::report
