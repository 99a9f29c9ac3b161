module mpi
  use tagline_mpi_shared
  implicit none

  include 'mpif.h'
  include 'interfaces.inc'

  interface
    subroutine MPI_F_sync_reg(buf)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: buf
      type(*), dimension(*), target :: buf
    end subroutine
  end interface
  procedure(MPI_F_sync_reg) :: PMPI_F_sync_reg
end module
