#include "launcher/wrapper/wrapper.hpp"

int main(int count, char** arguments) {
  return tagline::launcher::wrap_compiler(
      {"mpifort", "Fortran", tagline::Setting::fortran_compiler, "-fc=", "MPICH_FC OMPI_FC"}, count,
      arguments);
}
