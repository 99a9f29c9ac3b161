// Lists of words, as command lines, search paths and protocols hold them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tagline {

using Words = std::vector<std::string>;

// Empty pieces between separators are kept: in a search path they mean the current directory.
inline Words split(std::string_view list, char separator) {
  Words words;
  if (list.empty()) return words;
  for (std::size_t begin = 0; begin <= list.size();) {
    const std::size_t end = std::min(list.find(separator, begin), list.size());
    words.emplace_back(list.substr(begin, end - begin));
    begin = end + 1;
  }
  return words;
}

inline std::string join(const Words& words, char separator) {
  std::string list;
  for (const std::string& word : words) list.append(word).push_back(separator);
  if (!list.empty()) list.pop_back();
  return list;
}

inline bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// Whether the word is among the choices, which spaces separate.
inline bool is_among(std::string_view word, std::string_view choices) {
  return contains(split(choices, ' '), word);
}

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

inline std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

// The null-terminated form that execve takes. It points into the words.
inline std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace tagline
