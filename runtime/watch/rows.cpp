#include "runtime/watch/rows.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "runtime/base/number_list.hpp"
#include "runtime/base/text.hpp"

namespace tagline::watch {
namespace {

// With its heading and a note, a table then has under 20 lines unless one rank needs more.
constexpr std::size_t most_rows = 12;
constexpr std::size_t most_lines = 17;
constexpr std::size_t fewest_for_a_pattern = 4;

struct Row {
  std::vector<int> ranks;
  Entry entry;
};

// Turns "rank 8" into "rank r+1" for rank 7, so that the ranks of a ring or a halo read alike.
Entry relative_to(int rank, int size, Entry entry) {
  constexpr std::string_view label = "rank ";
  for (ReportLine& line : entry) {
    std::string& words = line.words;
    for (std::size_t at = 0; (at = words.find(label, at)) != std::string::npos;) {
      at += label.size();
      int peer = 0;
      const auto [end, error] = std::from_chars(&words[at], words.data() + words.size(), peer);
      if (error != std::errc()) continue;
      const int ahead = ((peer - rank) % size + size) % size;
      words.replace(at, end - &words[at],
                    ahead == 0          ? "r"
                    : ahead <= size / 2 ? text("r+", ahead)
                                        : text("r-", size - ahead));
    }
  }
  return entry;
}

std::vector<Row> group_alike(const std::vector<Entry>& entries) {
  const int size = static_cast<int>(entries.size());
  std::vector<Entry> relatives;
  std::map<Entry, std::size_t> literal_count;
  std::map<Entry, std::size_t> relative_count;
  for (int rank = 0; rank < size; ++rank) {
    ++literal_count[entries[rank]];
    ++relative_count[relatives.emplace_back(relative_to(rank, size, entries[rank]))];
  }
  std::map<Entry, std::vector<int>> groups;
  for (int rank = 0; rank < size; ++rank) {
    const std::size_t alike = relative_count[relatives[rank]];
    const bool is_pattern = alike >= fewest_for_a_pattern && alike > literal_count[entries[rank]];
    groups[is_pattern ? relatives[rank] : entries[rank]].push_back(rank);
  }
  groups.erase(Entry{});
  std::vector<Row> rows;
  rows.reserve(groups.size());
  for (const auto& [entry, ranks] : groups) rows.push_back({ranks, entry});
  std::ranges::sort(rows, {}, &Row::ranks);
  return rows;
}

Entry without_numbers(Entry entry) {
  for (ReportLine& line : entry) {
    std::erase_if(line.words, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  }
  return entry;
}

std::vector<Row> merge_similar(const std::vector<Row>& rows) {
  std::map<Entry, std::vector<Row>> by_shape;
  for (const Row& row : rows) by_shape[without_numbers(row.entry)].push_back(row);
  std::vector<Row> merged;
  for (const auto& [shape, similar] : by_shape) {
    if (similar.size() < fewest_for_a_pattern) {
      merged.insert(merged.end(), similar.begin(), similar.end());
      continue;
    }
    Row& all = merged.emplace_back(Row{{}, similar.front().entry});
    for (const Row& row : similar)
      all.ranks.insert(all.ranks.end(), row.ranks.begin(), row.ranks.end());
    std::ranges::sort(all.ranks);
    all.entry.push_back(
        {text("(that is rank ", all.ranks.front(), "; the rest differ in numbers)")});
  }
  std::ranges::sort(merged, {}, &Row::ranks);
  return merged;
}

bool fits(const std::vector<Row>& rows, std::size_t spare = 0) {
  if (rows.size() + spare > most_rows) return false;
  std::size_t lines = spare;
  for (const Row& row : rows) lines += row.entry.size();
  return lines <= most_lines;
}

// The largest row says what is usual, and the smallest are the likeliest to be at fault.
std::vector<Row> keep_extremes(std::vector<Row> rows) {
  std::ranges::sort(rows, {},
                    [](const Row& row) { return std::pair(row.ranks.size(), row.ranks.front()); });
  std::rotate(rows.begin(), rows.end() - 1, rows.end());
  Row rest{{}, {{"in various other calls"}}};
  for (; rows.size() > 2 && !fits(rows, 1); rows.pop_back()) {
    rest.ranks.insert(rest.ranks.end(), rows.back().ranks.begin(), rows.back().ranks.end());
  }
  std::ranges::sort(rest.ranks);
  std::ranges::sort(rows, {}, &Row::ranks);
  if (!rest.ranks.empty()) rows.push_back(rest);
  return rows;
}

std::string padded(std::string words, std::size_t width) {
  words.resize(std::max(width, words.size()) + 2, ' ');
  return words;
}

}  // namespace

std::string name_ranks(const std::vector<int>& ranks) {
  constexpr std::size_t longest = 24;
  std::string list = describe_numbers(ranks);
  if (list.size() > longest) {
    list = text(list.substr(0, list.rfind(',', longest / 2)), ",... (", ranks.size(), ")");
  }
  return text(ranks.size() == 1 ? "rank " : "ranks ", list);
}

std::string format_rows(const std::vector<Entry>& entries) {
  std::vector<Row> rows = group_alike(entries);
  if (!fits(rows)) rows = merge_similar(rows);
  if (!fits(rows)) rows = keep_extremes(std::move(rows));

  std::size_t name_width = 0;
  std::size_t words_width = 0;
  for (const Row& row : rows) {
    name_width = std::max(name_width, name_ranks(row.ranks).size());
    for (const ReportLine& line : row.entry) {
      if (!line.place.empty()) words_width = std::max(words_width, line.words.size());
    }
  }
  std::string table;
  for (const Row& row : rows) {
    std::string name = name_ranks(row.ranks);
    for (const auto& [words, place] : row.entry) {
      table += text("\n  ", padded(std::exchange(name, ""), name_width),
                    place.empty() ? words : padded(words, words_width), place);
    }
  }
  if (table.find("rank r") != std::string::npos) {
    table +=
        text("\n  (r is the waiting rank's own number; sums wrap around at ", entries.size(), ")");
  }
  return table;
}

}  // namespace tagline::watch
