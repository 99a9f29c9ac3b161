#include "runtime/check/finding.hpp"

#include <algorithm>

#include "runtime/base/caller.hpp"
#include "runtime/base/engine_lock.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/path.hpp"
#include "runtime/observe/observer.hpp"

namespace tagline::check {

Standing& standing() { return lasting<Standing>(); }

void Site::name(std::string called, CodePlace where) {
  function = std::move(called);
  place = std::move(where);
  is_excused = std::ranges::any_of(standing().excused, [&](const std::string& start) {
    return !start.empty() &&
           (base_name(place.file).starts_with(start) || place.symbol.starts_with(start));
  });
}

Site& Sites::own(const char* function, const void* address) {
  Site*& site = own_[{function, address}];
  if (!site) {
    CodePlace place = place_of(address);
    site = &with_id(std::hash<std::string>()(text(function, place.file, place.address)));
    site->name(function, std::move(place));
  }
  return *site;
}

Site& Sites::current() {
  const observe::Call* call = observe::current_call();
  return call ? own(call->function, call->site) : own(engine_lock.call, find_caller());
}

void remark(const std::string& headline, const std::vector<Party>& parties) {
  std::vector<std::string> rows;
  std::size_t width = 0;
  for (const Party& party : parties) {
    rows.push_back(text("rank ", party.rank, "  ", party.site->function,
                        party.deed.empty() ? "" : " ", party.deed));
    width = std::max(width, rows.back().size());
  }
  Symbolizer symbolizer;
  std::string report = "check: " + headline;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].resize(width, ' ');
    report += text("\n  ", rows[i], "    ", symbolizer.look_up(parties[i].site->place).in_words());
  }
  log_line(report);
}

void accuse(const std::string& headline, const std::vector<Party>& parties) {
  if (std::ranges::any_of(parties, [](const Party& one) { return one.site->is_excused; })) return;
  remark(headline, parties);
  standing().abort(failure_status);
}

std::string counted(std::int64_t count, const char* noun) {
  return text(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace tagline::check
