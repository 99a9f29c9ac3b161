#include "launcher/wrapper/wrapper.hpp"

int main(int count, char** arguments) {
  return tagline::launcher::wrap_compiler(
      {"mpicxx", "C++", tagline::Setting::cxx_compiler, "-cxx=", "MPICH_CXX OMPI_CXX"}, count,
      arguments);
}
