! As recovery.c, through the interface that a macro names.
program recovery
#if defined F08
  use mpi_f08
  use mpi_f08_ext
#elif defined MODULE
  use mpi
  use mpi_ext
#endif
  implicit none
#if defined F08
  type(MPI_Comm) :: shrunk
  type(MPI_Group) :: dead
  type(MPI_Request) :: request
#else
#if !defined MODULE
  include 'mpif.h'
  include 'mpif-ext.h'
#endif
  integer :: shrunk, dead, request
#endif
  integer :: rank, ranks, total, count, failed, pending, revoked, ierror
  integer, volatile :: flag
  integer(MPI_ADDRESS_KIND) :: tolerates
  logical :: found

  call MPI_Init(ierror)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN, ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, tolerates, found, ierror)
  if (.not. found .or. tolerates /= 1) call MPI_Abort(MPI_COMM_WORLD, 99, ierror)
  if (rank == ranks - 1) call kill(getpid(), 9)

  call MPI_Irecv(total, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, pending)
  flag = 1
  call MPIX_Comm_agree(MPI_COMM_WORLD, flag, failed)
  call MPIX_Comm_revoke(MPI_COMM_WORLD, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, revoked)
  call MPIX_Comm_is_revoked(MPI_COMM_WORLD, found, ierror)
  call MPIX_Comm_ack_failed(MPI_COMM_WORLD, ranks, count, ierror)
  if (.not. found .or. count /= 1 .or. failed /= MPIX_ERR_PROC_FAILED) call MPI_Abort(MPI_COMM_WORLD, 98, ierror)
  call MPIX_Comm_get_failed(MPI_COMM_WORLD, dead, ierror)
  call MPI_Group_size(dead, count, ierror)

  flag = 3 + rank * 4
  call MPIX_Comm_iagree(MPI_COMM_WORLD, flag, request, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  if (count /= 1 .or. flag /= 3 .or. ierror /= MPI_SUCCESS) call MPI_Abort(MPI_COMM_WORLD, 97, ierror)

  call MPIX_Comm_ishrink(MPI_COMM_WORLD, shrunk, request, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, shrunk, ierror)
  print '(i0, 3(1x, i0))', total, failed, pending, revoked
  call MPI_Finalize(ierror)
end program
