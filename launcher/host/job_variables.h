// Taking out of an environment what mpiexec put there for its ranks. It works in place and without
// libc, since the audit module does it too.
#pragma once

#ifndef __cplusplus
#include <stdbool.h>
#endif

// This, followed by a variable's name, lists what was added to that variable.
#define TAGLINE_ADDED_PREFIX "TAGLINE_JOB_ADDED_"

// The length of the text up to the first of that character, or of all of it.
static inline int length_to(const char* text, char end) {
  int length = 0;
  while (text[length] && text[length] != end) ++length;
  return length;
}

static inline bool starts_alike(const char* text, const char* other, int length) {
  while (length > 0 && *text++ == *other++) --length;
  return length == 0;
}

static inline bool has_prefix(const char* text, const char* prefix) {
  return starts_alike(text, prefix, length_to(prefix, 0));
}

static inline bool is_rank_variable(const char* name) {
  return has_prefix(name, "TAGLINE_JOB_") || has_prefix(name, "PMI_") ||
         has_prefix(name, "PMIX_") || has_prefix(name, "OMPI_COMM_WORLD_") ||
         has_prefix(name, "MPI_LOCAL");
}

// From a list that colons divide, the first entry that is like the one at the start of `unwanted`.
static inline void remove_entry(char* list, const char* unwanted) {
  const int length = length_to(unwanted, ':');
  char* entry = list;
  while (length_to(entry, ':') != length || !starts_alike(entry, unwanted, length)) {
    entry += length_to(entry, ':');
    if (!*entry++) return;
  }
  const char* rest = entry + length;
  if (*rest) {
    ++rest;
  } else if (entry != list) {
    --entry;
  }
  while (*rest) *entry++ = *rest++;
  *entry = 0;
}

// Leaves the user's own entries in each list. A variable that is gone becomes an empty string.
static inline void remove_additions(char* const* environment) {
  for (char* const* record = environment; *record; ++record) {
    if (!has_prefix(*record, TAGLINE_ADDED_PREFIX)) continue;
    const char* name = *record + sizeof TAGLINE_ADDED_PREFIX - 1;
    const int value_at = length_to(name, '=') + 1;
    for (char* const* variable = environment; name[value_at - 1] && *variable; ++variable) {
      if (!starts_alike(*variable, name, value_at)) continue;
      for (const char* added = name + value_at - 1; *added; added += length_to(added, ':')) {
        remove_entry(*variable + value_at, ++added);
      }
      if (!(*variable)[value_at]) **variable = 0;
    }
    **record = 0;
  }
}
