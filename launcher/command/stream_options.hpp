// The values of the options for standard input, output and error. These throw a Failure.
#pragma once

#include "launcher/command/given.hpp"
#include "launcher/command/options.hpp"

namespace tagline::launcher {

InputOptions read_input_ranks(const Given& ranks);
std::string read_pattern(const Given& pattern);
// Open MPI 4's --output-filename, and Open MPI 5's --output.
void read_output_directory(const Given& directory, OutputOptions& output);
void read_output_directives(const Given& directives, OutputOptions& output);

}  // namespace tagline::launcher
