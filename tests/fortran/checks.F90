! What the test programs share. -DMPIF_H, -DUSE_MPI or -DUSE_MPI_F08 chooses the interface.
module checks
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#ifdef MPIF_H
  include 'mpif.h'
#endif
  integer :: rank, other, ierror
  integer, private :: made = 0, wrong = 0

contains

  subroutine begin_checks()
    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    other = 1 - rank
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    made = made + 1
    if (holds) return
    print '(a, i0, 2a)', 'WRONG on rank ', rank, ': ', what
    wrong = wrong + 1
  end subroutine

  subroutine expect_class(code, wanted, what)
    integer, intent(in) :: code, wanted
    character(*), intent(in) :: what
    integer :: found, ignored
    call MPI_Error_class(code, found, ignored)
    call expect(found == wanted, what)
  end subroutine

  subroutine end_checks()
    call MPI_Finalize(ierror)
    if (wrong > 0) stop 1
    if (rank == 0) print '(i0, a)', made, ' checks hold'
  end subroutine

end module
