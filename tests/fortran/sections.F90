! Array sections and large counts in mpi_f08. Fortran's own array syntax is the model. It runs on
! two ranks.
module large_operation
  use checks
  implicit none

contains

  subroutine add(invec, inoutvec, len, datatype)
    use, intrinsic :: iso_c_binding
    type(c_ptr), value :: invec, inoutvec
    integer(MPI_COUNT_KIND) :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: x(:), y(:)
    call c_f_pointer(invec, x, [len])
    call c_f_pointer(inoutvec, y, [len])
    if (datatype == MPI_INTEGER) y = y + x
  end subroutine

end module

program sections
  use large_operation
  implicit none
  integer, parameter :: wide = MPI_ADDRESS_KIND
  integer, asynchronous, target :: grid(7, 6, 5)
  integer :: model(7, 6, 5), theirs(7, 6, 5)
  type(MPI_Request) :: requests(2)

  call begin_checks()
  call expect(MPI_SUBARRAYS_SUPPORTED, 'MPI_SUBARRAYS_SUPPORTED')
  call any_part_of_a_section_moves_in_place()
  call sections_without_gaps_are_memory()
  call a_datatype_applies_to_the_elements_in_a_row()
  call components_and_long_sections_move()
  call persistent_sends_read_at_each_start()
  call collectives_change_only_their_results()
  call persistent_collectives_read_at_each_start()
  call partitions_are_rows_of_a_section()
  call windows_and_files_take_sections()
  call mistakes_are_errors()
  call counts_may_be_large()
  call end_checks()

contains

  subroutine fill()
    integer :: i
    model = reshape([(i + 1000 * rank, i = 1, size(model))], shape(model))
    theirs = model + 1000 * (other - rank)
    grid = model
  end subroutine

  subroutine any_part_of_a_section_moves_in_place()
    integer :: count, found, sent(36), expected(36)
    type(MPI_Status) :: statuses(2)
    do count = 0, 36
      call fill()
      call MPI_Irecv(grid(7:1:-2, 1:3, 1:5:2), count, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1))
      call MPI_Isend(grid(2:4, :, 4:2:-2), count, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2))
      call MPI_Waitall(2, requests, statuses)
      call MPI_Get_count(statuses(1), MPI_INTEGER, found)
      sent = pack(theirs(2:4, :, 4:2:-2), .true.)
      expected = pack(model(7:1:-2, 1:3, 1:5:2), .true.)
      expected(:count) = sent(:count)
      model(7:1:-2, 1:3, 1:5:2) = reshape(expected, [4, 3, 3])
      call expect(all(grid == model) .and. found == count, 'the start of a section')
    end do
  end subroutine

  subroutine sections_without_gaps_are_memory()
    integer, asynchronous :: mark = -1
    type(MPI_Win) :: win
    call fill()
    call MPI_Win_create(grid(2:4, 3:3, 5:5), 12_wide, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
    call MPI_Win_fence(0, win)
    call MPI_Put(mark, 1, MPI_INTEGER, other, 2_wide, 1, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    call MPI_Win_free(win)
    model(4, 3, 5) = -1
    call expect(all(grid == model), 'a section without gaps')
  end subroutine

  subroutine a_datatype_applies_to_the_elements_in_a_row()
    integer :: got(10), row(24)
    type(MPI_Datatype) :: pairs, scattered
    call fill()
    call MPI_Type_vector(2, 2, 3, MPI_INTEGER, pairs)
    call MPI_Type_create_struct(2, [1, 1], [28_wide, 4_wide], [pairs, MPI_INTEGER], scattered)
    call MPI_Type_commit(scattered)
    call MPI_Sendrecv(grid(1:7:2, :, 2), 2, scattered, other, 0, got, 10, MPI_INTEGER, other, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    row = pack(theirs(1:7:2, :, 2), .true.)
    call expect(all(got == row([8, 9, 11, 12, 2, 19, 20, 22, 23, 13])), 'a datatype on a section')
    call MPI_Type_free(pairs)
    call MPI_Type_free(scattered)
  end subroutine

  subroutine components_and_long_sections_move()
    type :: particle
      real(8) :: mass
      integer :: number
    end type
    integer, parameter :: n = 200000
    type(particle), allocatable, target, asynchronous :: particles(:)
    integer, pointer, asynchronous :: numbers(:)
    integer :: i
    allocate (particles(n))
    particles(:) = [(particle(1, i * rank), i = 1, n)]
    numbers => particles%number
    call start_broadcast(numbers)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
    call expect(all(particles%number == [(i, i = 1, n)]) .and. all(particles%mass > 0.5), 'components')
  end subroutine

  ! gfortran copies components unless it cannot tell that they are.
  subroutine start_broadcast(numbers)
    integer, pointer, asynchronous :: numbers(:)
    call MPI_Ibcast(numbers, size(numbers), MPI_INTEGER, 1, MPI_COMM_WORLD, requests(1))
  end subroutine

  subroutine persistent_sends_read_at_each_start()
    integer :: round
    call fill()
    call MPI_Recv_init(grid(1, :, 1), 6, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Send_init(grid(2, :, 1), 6, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2))
    do round = 1, 2
      grid(2, :, 1) = model(2, :, 1) * round
      call MPI_Startall(2, requests)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      call expect(all(grid(1, :, 1) == theirs(2, :, 1) * round), 'a persistent send')
    end do
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
  end subroutine

  subroutine collectives_change_only_their_results()
    call fill()
    call MPI_Allreduce(grid(1, :, 1), grid(2, 2, :), 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    model(2, 2, :) = model(1, :5, 1) + theirs(1, :5, 1)
    call expect(all(grid == model), 'a reduction')

    ! Rank 0 cannot finish before it has written to an element that the call leaves out.
    call fill()
    if (rank == 1) call MPI_Recv(ierror, 0, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Iallgatherv(grid(1, :, 1), 2, MPI_INTEGER, grid(3, :, 3), [2, 2], [0, 4], MPI_INTEGER, &
                         MPI_COMM_WORLD, requests(1))
    grid(3, 3, 3) = -1
    if (rank == 0) call MPI_Send(ierror, 0, MPI_INTEGER, 1, 0, MPI_COMM_WORLD)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
    model(3, :, 3) = [1, 8, -1, model(3, 4, 3), 1001, 1008]
    call expect(all(grid == model), 'a nonblocking gather')
  end subroutine

  subroutine persistent_collectives_read_at_each_start()
    integer :: round
    call MPI_Allreduce_init(MPI_IN_PLACE, grid(4, :, 1), 6, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, &
                            MPI_INFO_NULL, requests(1))
    do round = 1, 2
      grid(4, :, 1) = model(4, :, 1) * round
      call MPI_Start(requests(1))
      call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
      call expect(all(grid(4, :, 1) == (model(4, :, 1) + theirs(4, :, 1)) * round), 'a persistent sum')
    end do
    call MPI_Request_free(requests(1))
  end subroutine

  subroutine partitions_are_rows_of_a_section()
    integer(MPI_COUNT_KIND), parameter :: each = 4
    integer :: i
    call fill()
    call MPI_Precv_init(grid(1:2, :, 1), 3, each, MPI_INTEGER, other, 0, MPI_COMM_WORLD, &
                        MPI_INFO_NULL, requests(1))
    call MPI_Psend_init(grid(4:7:3, :, 2), 3, each, MPI_INTEGER, other, 0, MPI_COMM_WORLD, &
                        MPI_INFO_NULL, requests(2))
    call MPI_Startall(2, requests)
    do i = 2, 0, -1
      call MPI_Pready(i, requests(2))
    end do
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    model(1:2, :, 1) = theirs(4:7:3, :, 2)
    call expect(all(grid == model), 'partitions')
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
  end subroutine

  subroutine windows_and_files_take_sections()
    integer, asynchronous :: cells(6)
    type(MPI_Win) :: win
    type(MPI_File) :: file
    call fill()
    cells = 1
    call MPI_Win_create(cells, 24_wide, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
    call MPI_Win_fence(0, win)
    call MPI_Get_accumulate(grid(1, :, 1), 6, MPI_INTEGER, grid(2, :, 2), 6, MPI_INTEGER, other, &
                            0_wide, 6, MPI_INTEGER, MPI_SUM, win)
    call MPI_Win_fence(0, win)
    call MPI_Win_free(win)
    model(2, :, 2) = 1
    call expect(all(cells == theirs(1, :, 1) + 1) .and. all(grid == model), 'a window')

    call MPI_File_open(MPI_COMM_SELF, 'section' // achar(48 + rank), &
                       MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file)
    call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL)
    call MPI_File_write(file, grid(5, 5, :), 5, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_iread_at(file, 0_MPI_OFFSET_KIND, grid(6, 6:2:-1, 1), 5, MPI_INTEGER, requests(1))
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
    call MPI_File_close(file)
    model(6, 6:2:-1, 1) = model(5, 5, :)
    call expect(all(grid == model), 'a file')
  end subroutine

  subroutine mistakes_are_errors()
    type(MPI_Comm) :: comm
    type(MPI_Win) :: win
    integer :: code
    call MPI_Comm_dup(MPI_COMM_SELF, comm)
    call MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN)
    call MPI_Send(grid(1, :, 1), 7, MPI_INTEGER, 0, 0, comm, code)
    call expect_class(code, MPI_ERR_BUFFER, 'a count beyond the section')
    call MPI_Send(grid(1, :, 1), -1, MPI_INTEGER, 0, 0, comm, code)
    call expect_class(code, MPI_ERR_COUNT, 'a negative count')
    call MPI_Send(grid(1, :, 1), 1, MPI_DATATYPE_NULL, 0, 0, comm, code)
    call expect_class(code, MPI_ERR_TYPE, 'no datatype')
    call MPI_Win_create(grid(1, :, 1), 24_wide, 4, MPI_INFO_NULL, comm, win, code)
    call expect_class(code, MPI_ERR_BUFFER, 'a window with gaps')
    call MPI_Psend_init(grid(1:2, :, 1), 4, 3_MPI_COUNT_KIND, MPI_INTEGER, 0, 0, comm, MPI_INFO_NULL, &
                        requests(1), code)
    call expect_class(code, MPI_ERR_BUFFER, 'partitions of different shapes')
    call MPI_Comm_free(comm)
  end subroutine

  subroutine counts_may_be_large()
    integer(MPI_COUNT_KIND), parameter :: many = 2_MPI_COUNT_KIND**33, six = 6
    integer(MPI_COUNT_KIND) :: bytes
    type(MPI_Datatype) :: datatype
    type(MPI_Op) :: op
    call MPI_Type_contiguous(many, MPI_INTEGER, datatype)
    call MPI_Type_size(datatype, bytes)
    call MPI_Type_free(datatype)
    call expect(bytes == 4 * many, 'a large datatype')
    call fill()
    call MPI_Sendrecv_replace(grid(1, :, 1), six, MPI_INTEGER, other, 0, other, 0, MPI_COMM_WORLD, &
                              MPI_STATUS_IGNORE)
    model(1, :, 1) = theirs(1, :, 1)
    call expect(all(grid == model), 'a section with a count of the large kind')
#ifdef HAS_MPI_5
    call MPI_Op_create_c(add, .true., op)
    call MPI_Reduce_local(grid(1, :, 1), grid(2, :, 1), six, MPI_INTEGER, op)
    call MPI_Op_free(op)
    call expect(all(grid(2, :, 1) == model(1, :, 1) + model(2, :, 1)), 'an operation with large counts')
#endif
  end subroutine

end program
