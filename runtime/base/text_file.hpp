// Files that people write by hand, whichever editor or system saved them.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/words.hpp"

namespace tagline {

// Throws an Error if it cannot be read, has a NUL byte or is over 64 MiB. `kind` is such as "host
// file".
std::string read_text_file(const std::string& path, const char* kind);

// Any line ending counts, and byte-order marks are dropped.
Words lines_of(std::string_view content);

// The start of a line, fit for a message: the wrong file may be a program.
std::string excerpt(const std::string& line);

// Without the spaces and tabs at either end.
std::string trimmed(std::string_view word);

std::string replaced(std::string_view content, std::string_view old, std::string_view fresh);

}  // namespace tagline
