#include "launcher/wrapper/wrapper.hpp"

int main(int count, char** arguments) {
  return tagline::launcher::wrap_compiler(
      {"mpicc", "C", tagline::Setting::c_compiler, "-cc=", "MPICH_CC OMPI_CC"}, count, arguments);
}
