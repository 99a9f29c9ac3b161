#include <algorithm>

#include "runtime/base/text.hpp"
#include "runtime/base/text_file.hpp"
#include "runtime/report/findings.hpp"
#include "runtime/report/formats.hpp"
#include "runtime/report/json.hpp"
#include "runtime/report/page.hpp"

namespace tagline::report {
namespace {

// It grows when a member is removed or changes its meaning.
constexpr int json_version = 1;
constexpr const char* route_names[] = {"messages", "windows", "collectives", "files"};

void write_cost(Json& json, const Cost& cost) {
  json.member("calls", cost.calls);
  json.member("seconds", cost.seconds);
  json.member("waiting_seconds", cost.waiting);
  json.member("longest_seconds", cost.longest);
  json.member("sent_bytes", cost.sent);
  json.member("received_bytes", cost.received);
}

void write_rank(Json& json, const Rank& rank) {
  if (!rank.record) return json.literal("null");
  json.object([&] {
    json.member("host", rank.record->host);
    json.member("seconds", rank.seconds);
    json.member("mpi_seconds", rank.in_mpi);
    json.member("waiting_seconds", rank.waiting);
    json.member("awaited_seconds", rank.awaited);
    json.member("finished", rank.record->header.has_finished != 0);
    if (rank.last_site) json.member("stopped_in", rank.last_site->briefly());
  });
}

void write_site(Json& json, const CallSite& site) {
  json.object([&] {
    json.member("function", site.function);
    json.member("place", site.place.in_words());
    json.member("caller", site.place.function);
    json.member("file", site.place.file);
    json.member("line", site.place.line);
    write_cost(json, site.total);
    json.key("ranks").each(site.ranks, [&](const auto& entry) {
      json.row(entry.first, entry.second.calls, entry.second.seconds, entry.second.waiting);
    });
    json.key("waits").each(site.waits, [&](const auto& entry) {
      json.row(entry.first.first, entry.first.second, entry.second);
    });
  });
}

void write_functions(Json& json, const Profile& profile) {
  std::map<std::string, Cost> functions;
  for (const auto& site : profile.sites) functions[site->function].add(site->total);
  json.object([&] {
    for (const auto& entry : functions) {
      json.key(entry.first).object([&] { write_cost(json, entry.second); });
    }
  });
}

// What one rank writes to another's window, and what that reads from the first one's, are one flow.
void write_flows(Json& json, std::vector<Profile::Flow> flows) {
  const auto pair_of = [](const Profile::Flow& flow) { return RankPair(flow.from, flow.to); };
  std::ranges::sort(flows, {}, pair_of);
  json.array([&] {
    for (auto flow = flows.begin(); flow != flows.end();) {
      const RankPair pair = pair_of(*flow);
      std::uint64_t count = 0;
      std::uint64_t bytes = 0;
      for (; flow != flows.end() && pair_of(*flow) == pair; ++flow) {
        count += flow->volume.count;
        bytes += flow->volume.bytes;
      }
      json.row(pair.first, pair.second, count, bytes);
    }
  });
}

void write_sizes(Json& json, const std::array<std::int64_t, size_classes>& counts) {
  json.array([&] {
    for (int bits = 0; bits < size_classes; ++bits) {
      if (counts[bits] > 0) json.row((std::uint64_t{1} << bits) / 2, counts[bits]);
    }
  });
}

void write_resources(Json& json, const std::map<std::string, Cost>& costs) {
  json.each(costs, [&](const auto& entry) {
    json.object([&] {
      json.member("name", entry.first);
      json.member("calls", entry.second.calls);
      json.member("seconds", entry.second.seconds);
      json.member("written_bytes", entry.second.sent);
      json.member("read_bytes", entry.second.received);
    });
  });
}

}  // namespace

std::string json_of(const Profile& profile) {
  Json json;
  const auto write_text = [&](const std::string& line) { json.value(line); };
  json.object([&] {
    json.member("format", "tagline-profile");
    json.member("version", json_version);
    json.member("program", profile.program);
    json.key("findings").each(findings_of(profile), write_text);
    json.key("caveats").each(caveats_of(profile), write_text);
    json.key("ranks").each(profile.ranks, [&](const Rank& rank) { write_rank(json, rank); });
    write_functions(json.key("functions"), profile);
    json.key("sites").each(profile.sites, [&](const auto& site) { write_site(json, *site); });
    json.key("traffic").object([&] {
      for (const Route route : {messages, windows, collectives})
        write_flows(json.key(route_names[route]), profile.traffic[route]);
    });
    json.key("sizes").object([&] {
      for (int route = 0; route < routes; ++route)
        write_sizes(json.key(route_names[route]), profile.sizes[route]);
    });
    write_resources(json.key("windows"), profile.window_costs);
    write_resources(json.key("files"), profile.file_costs);
  });
  return std::move(json.written) + "\n";
}

// The data comes last, so that nothing in it is taken for a marker.
std::string page_of(const Profile& profile) {
  const std::string page =
      replaced(replaced(page_html, "/* page.css */", page_style), "/* page.js */", page_script);
  return replaced(page, "/* data */", json_of(profile));
}

}  // namespace tagline::report
