! Open MPI's programs take its extensions from these modules. Tagline's main modules have them all.
module mpi_ext
  use mpi
end module

module mpi_f08_ext
  use mpi_f08
end module
