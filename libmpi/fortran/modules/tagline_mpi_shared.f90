! What the modules mpi and mpi_f08 both have (MPI 5.0, 19.1.3): the derived types, their
! comparisons, and MPI_Sizeof.
module tagline_mpi_shared
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private

  public :: operator(==), operator(/=)
  include 'types.inc'

  public :: MPI_Sizeof, PMPI_Sizeof
  interface MPI_Sizeof
    subroutine MPI_Sizeof_f08ts(x, size, ierror)
      type(*), dimension(..), intent(in) :: x
      integer, intent(out) :: size
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
  interface PMPI_Sizeof
    procedure PMPI_Sizeof_f08ts
  end interface
  procedure(MPI_Sizeof_f08ts) :: PMPI_Sizeof_f08ts

contains

  include 'handle_operators.inc'

end module
