! Heat spreads through a plate that is cut into bands of rows, one for each rank. A row of a Fortran
! array has gaps, and goes to the neighbour as an array section, with no datatype and no copy.
!
!   mpifort heat.f90 -o heat && mpiexec -n 4 ./heat
program heat
  use mpi_f08
  implicit none
  integer, parameter :: side = 60, steps = 200
  real(8), allocatable, asynchronous :: t(:, :)
  real(8) :: total
  integer :: rank, ranks, rows, above, below, step
  type(MPI_Request) :: requests(4)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  if (ranks > side) error stop 'heat takes at most 60 ranks'
  rows = side * (rank + 1) / ranks - side * rank / ranks
  above = merge(rank - 1, MPI_PROC_NULL, rank > 0)
  below = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)

  ! The left edge is kept hot, and the others cold.
  allocate (t(0:rows + 1, 0:side + 1), source=0.0_8)
  t(:, 0) = 100

  do step = 1, steps
    call MPI_Irecv(t(0, 1:side), side, MPI_REAL8, above, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(t(rows + 1, 1:side), side, MPI_REAL8, below, 0, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(t(1, 1:side), side, MPI_REAL8, above, 0, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(t(rows, 1:side), side, MPI_REAL8, below, 0, MPI_COMM_WORLD, requests(4))
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
    t(1:rows, 1:side) = (t(0:rows - 1, 1:side) + t(2:rows + 1, 1:side) + &
                         t(1:rows, 0:side - 1) + t(1:rows, 2:side + 1)) / 4
  end do

  total = sum(t(1:rows, 1:side))
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0) print '(a, i0, a, f0.6)', 'Mean temperature after ', steps, ' steps: ', total / side**2
  deallocate (t)
  call MPI_Finalize()
end program
