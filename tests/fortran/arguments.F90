! Each kind of argument that Fortran passes in another way than C. It runs on two ranks.
#include "spelling.inc"
program arguments
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  if (command_argument_count() > 0) call be_spawned()
  call begin_checks()
  call buffer_sentinels_are_known()
  call indices_count_from_one()
  call long_arrays_of_handles_are_converted()
  call collectives_read_as_many_types_as_they_need()
  call logicals_and_weights_describe_topologies()
  call strings_are_trimmed_and_padded()
  call memory_comes_as_an_address()
  call kinds_have_datatypes()
  call spawned_programs_get_their_words()
#ifdef HAS_MPI_4
  call string_lengths_leave_out_the_terminator()
#endif
#ifdef HAS_MPI_5
  call buffers_may_be_automatic()
  call the_abi_describes_this_compiler()
#endif
#ifdef HAS_REMOVED_CALLS
  call removed_calls_take_default_integers()
#endif
  call end_checks()

contains

  subroutine buffer_sentinels_are_known()
    integer :: total(1)
    integer, volatile :: cell
    integer(MPI_ADDRESS_KIND) :: address(1)
    HANDLE(MPI_Datatype) :: absolute
    total = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    call expect(total(1) == 3, 'MPI_IN_PLACE')

    cell = 40 + rank
    call MPI_Get_address(cell, address(1), ierror)
    call MPI_Type_create_struct(1, [1], address, [MPI_INTEGER], absolute, ierror)
    call MPI_Type_commit(absolute, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD, ierror)
    call MPI_Type_free(absolute, ierror)
    call expect(cell == 40 .and. absolute == MPI_DATATYPE_NULL, 'MPI_BOTTOM')
  end subroutine

  subroutine indices_count_from_one()
    integer, asynchronous :: got(3)
    integer :: which, found, indices(3), count
    logical :: flag
    HANDLE(MPI_Request) :: requests(3)
    STATUS(status)
    STATUSES(statuses, 3)
    requests = MPI_REQUEST_NULL
    call MPI_Irecv(got(2), 1, MPI_INTEGER, other, 7, MPI_COMM_WORLD, requests(2), ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, other, 7, MPI_COMM_WORLD, ierror)
    call MPI_Waitany(3, requests, which, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, count, ierror)
    call expect(which == 2 .and. requests(2) == MPI_REQUEST_NULL, 'the index of MPI_Waitany')
    call expect(count == 1 .and. FIELD(status, MPI_SOURCE) == other, 'a status')

    call MPI_Irecv(got(3), 1, MPI_INTEGER, other, 8, MPI_COMM_WORLD, requests(3), ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, other, 8, MPI_COMM_WORLD, ierror)
    call MPI_Waitsome(3, requests, found, indices, statuses, ierror)
    call expect(found == 1 .and. indices(1) == 3, 'the indices of MPI_Waitsome')
    call expect(FIELD_AT(statuses, 1, MPI_TAG) == 8 .and. all(got(2:) == other), 'its statuses')

    call MPI_Testany(3, requests, which, flag, MPI_STATUS_IGNORE, ierror)
    call MPI_Testsome(3, requests, found, indices, MPI_STATUSES_IGNORE, ierror)
    call expect(flag .and. which == MPI_UNDEFINED .and. found == MPI_UNDEFINED, 'no index')
  end subroutine

  subroutine long_arrays_of_handles_are_converted()
    integer, parameter :: n = 300
    integer, asynchronous :: got(n)
    integer :: i, integers(3)
    integer(MPI_ADDRESS_KIND) :: addresses(2)
    HANDLE(MPI_Request) :: requests(n)
    HANDLE(MPI_Datatype) :: pair, members(3)
    do i = 1, n
      call MPI_Irecv(got(i), 1, MPI_INTEGER, other, i, MPI_COMM_WORLD, requests(i), ierror)
    end do
    do i = 1, n
      call MPI_Send(i, 1, MPI_INTEGER, other, i, MPI_COMM_WORLD, ierror)
    end do
    call MPI_Waitall(n, requests, MPI_STATUSES_IGNORE, ierror)
    call expect(all(got == [(i, i = 1, n)]), 'many receives')
    call expect(all(NUMBER(requests) == NUMBER(MPI_REQUEST_NULL)), 'many requests')
    call expect(FIELD_AT(MPI_STATUSES_IGNORE, 1, MPI_TAG) == 0, 'ignored statuses are not written')

    addresses = [0, 8]
    call MPI_Type_create_struct(2, [1, 1], addresses, [MPI_REAL, MPI_LOGICAL], pair, ierror)
    members = MPI_BYTE
    call MPI_Type_get_contents(pair, 3, 2, 3, integers, addresses, members, ierror)
    call expect(members(1) == MPI_REAL .and. members(2) == MPI_LOGICAL, 'datatypes as a result')
    call MPI_Type_free(pair, ierror)
  end subroutine

  subroutine collectives_read_as_many_types_as_they_need()
    integer :: sent(2), got(2)
    integer(MPI_ADDRESS_KIND), parameter :: places(2) = [0, 4]
    HANDLE(MPI_Comm) :: ring
    HANDLE(MPI_Datatype) :: types(2), unused(1)
    types = MPI_INTEGER
    unused = MPI_DATATYPE_NULL
    got = [10, 20] + rank
    call MPI_Alltoallw(MPI_IN_PLACE, [0], [0], unused, got, [1, 1], [0, 4], types, &
                       MPI_COMM_WORLD, ierror)
    call expect(all(got == 10 * (rank + 1) + [0, 1]), 'MPI_Alltoallw in place')

    call MPI_Cart_create(MPI_COMM_SELF, 1, [1], [.true.], .false., ring, ierror)
    sent = [1, 2]
    call MPI_Neighbor_alltoallw(sent, [1, 1], places, types, got, [1, 1], places, types, ring, ierror)
    call expect(all(got == [2, 1]), 'more neighbours than ranks')
    call MPI_Comm_free(ring, ierror)
  end subroutine

  subroutine logicals_and_weights_describe_topologies()
    integer :: dims(2), coords(2), sources, destinations
    logical :: periods(2), weighted
    HANDLE(MPI_Comm) :: comm
    call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 1], [.false., .true.], .false., comm, ierror)
    call MPI_Cart_get(comm, 2, dims, periods, coords, ierror)
    call expect(all(transfer(periods, dims) == [0, 1]) .and. coords(1) == rank, 'logicals')
    call MPI_Comm_free(comm, ierror)

    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [other], MPI_UNWEIGHTED, 1, [other], &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., comm, ierror)
    call MPI_Dist_graph_neighbors_count(comm, sources, destinations, weighted, ierror)
    call expect(sources == 1 .and. .not. weighted, 'MPI_UNWEIGHTED')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine strings_are_trimmed_and_padded()
    character(MPI_MAX_OBJECT_NAME) :: name
    character(MPI_MAX_INFO_KEY) :: key
    character(8) :: text
    integer :: length
    logical :: flag
    HANDLE(MPI_Info) :: info
    call MPI_Comm_set_name(MPI_COMM_SELF, ' a name   ', ierror)
    name = repeat('x', len(name))
    call MPI_Comm_get_name(MPI_COMM_SELF, name, length, ierror)
    call expect(name == ' a name' .and. length == 7, 'a name keeps its leading blanks')

    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, '  key ', ' a value  ', ierror)
    call MPI_Info_get_nthkey(info, 0, key, ierror)
    call MPI_Info_get(info, 'key', 8, text, flag, ierror)
    call expect(key == 'key' .and. flag .and. text == 'a value', 'keys and values lose them')
    call MPI_Info_get(info, 'key', 3, text(1:3), flag, ierror)
    call expect(text == 'a value', 'a short string is not overrun')
    call MPI_Info_get(info, 'absent', 8, text, flag, ierror)
    call expect(.not. flag, 'an absent key')
    call MPI_Info_free(info, ierror)
  end subroutine

#ifdef HAS_MPI_4
  subroutine string_lengths_leave_out_the_terminator()
    character(20) :: text
    integer :: length
    logical :: flag
    HANDLE(MPI_Info) :: info
    HANDLE(MPI_Session) :: session
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, 'key', 'value', ierror)
    text = 'untouched'
    length = 0
    call MPI_Info_get_string(info, 'key', length, text, flag, ierror)
    call expect(flag .and. length == 5, 'the length of a value')
    length = 3
    call MPI_Info_get_string(info, 'key', length, text, flag, ierror)
    call expect(length == 5 .and. text == 'val', 'a value that is cut')
    call MPI_Info_free(info, ierror)

    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session, ierror)
    length = len(text)
    call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, length, text, ierror)
    call expect(text(1:6) == 'mpi://' .and. length == len_trim(text), 'the name of a process set')
    call MPI_Session_finalize(session, ierror)
  end subroutine
#endif

  subroutine memory_comes_as_an_address()
    integer, pointer :: cells(:)
    integer, target :: room(100), other_room(100)
    integer(c_intptr_t), volatile :: hidden
    integer :: bytes
    integer(MPI_ADDRESS_KIND) :: value
    logical :: flag
    HANDLE(MPI_Win) :: win
#if defined(USE_MPI_F08) || (defined(USE_MPI) && defined(HAS_C_PTR_FORMS))
    type(c_ptr) :: base
#else
    integer(MPI_ADDRESS_KIND) :: base
#endif
    call MPI_Win_allocate(16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, win, ierror)
    call c_f_pointer(transfer(base, c_null_ptr), cells, [4])
    call MPI_Win_fence(0, win, ierror)
    call MPI_Put(rank, 1, MPI_INTEGER, other, 2_MPI_ADDRESS_KIND, 1, MPI_INTEGER, win, ierror)
    call MPI_Win_fence(0, win, ierror)
    call expect(cells(3) == other, 'the memory of a window')
    call MPI_Win_get_attr(win, MPI_WIN_BASE, value, flag, ierror)
    call expect(flag .and. value == transfer(base, value), 'MPI_WIN_BASE')
    call MPI_Win_get_attr(win, MPI_WIN_SIZE, value, flag, ierror)
    call expect(flag .and. value == 16, 'MPI_WIN_SIZE')
    call MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, value, flag, ierror)
    call expect(flag .and. value == 4, 'MPI_WIN_DISP_UNIT')
    call MPI_Win_free(win, ierror)

    room = 5
    call MPI_Buffer_attach(room, 400, ierror)
#ifdef USE_MPI_F08
    call MPI_Buffer_detach(base, bytes)
    hidden = transfer(c_loc(room), hidden)
    call expect(transfer(base, hidden) == hidden .and. bytes == 400, 'a detached buffer')
#ifdef HAS_TARGET_BUFFERS
    call MPI_Buffer_attach(other_room, 400)
    call MPI_Buffer_detach(base, bytes)
    call expect(c_associated(base, c_loc(other_room)), 'the optimizer knows that MPI keeps addresses')
#endif
#else
    call MPI_Buffer_detach(room, bytes, ierror)
    call expect(all(room == 5) .and. bytes == 400, 'a detached buffer is not written to')
#endif
  end subroutine

  subroutine kinds_have_datatypes()
    real(selected_real_kind(12, 100)) :: x(1)
    integer :: bytes
    HANDLE(MPI_Datatype) :: datatype
    call MPI_Type_create_f90_real(12, 100, datatype, ierror)
    x = rank + 0.5
    call MPI_Allreduce(MPI_IN_PLACE, x, 1, datatype, MPI_SUM, MPI_COMM_WORLD, ierror)
    call expect(nint(x(1)) == 2, 'MPI_Type_create_f90_real')
    bytes = 8
#ifndef MPIF_H
    bytes = 0
    call MPI_Sizeof(x, bytes, ierror)
#endif
    call MPI_Type_match_size(MPI_TYPECLASS_REAL, bytes, datatype, ierror)
    call expect(datatype == MPI_REAL8, 'MPI_Sizeof and MPI_Type_match_size')
    call expect(MPI_Wtime() > 0, 'MPI_Wtime')
#ifdef USE_MPI_F08
    call expect(are_alike(MPI_COMM_SELF, MPI_COMM_WORLD), 'CLASS(*) of one type')
    call expect(.not. are_alike(MPI_COMM_SELF, datatype), 'CLASS(*) of two types')
#endif
  end subroutine

#ifdef USE_MPI_F08
  logical function are_alike(a, b)
    class(*), intent(in) :: a, b
    class(*), allocatable :: copy
    allocate (copy, source=a)
    are_alike = same_type_as(copy, b) .and. storage_size(copy) == 32
  end function
#endif

  subroutine spawned_programs_get_their_words()
    character(200) :: programs(2)
    character(8) :: words(2, 3), heard
    integer :: codes(1)
    HANDLE(MPI_Comm) :: children
    call get_command_argument(0, programs(1))
    programs(2) = programs(1)
    words(1, :) = [character(8) :: ' a', 'b c', ' ']
    words(2, :) = [character(8) :: 'd', ' ', 'unread']
    call MPI_Comm_spawn_multiple(2, programs, words, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], 0, &
                                 MPI_COMM_WORLD, children, MPI_ERRCODES_IGNORE, ierror)
    call MPI_Bcast(heard, 8, MPI_CHARACTER, 0, children, ierror)
    call expect(heard == 'a,b c,', 'the words of the first program')
    call MPI_Bcast(heard, 8, MPI_CHARACTER, 1, children, ierror)
    call expect(heard == 'd,', 'the words of the second program')
    call MPI_Comm_disconnect(children, ierror)

    codes = -1
    call MPI_Comm_spawn(programs(1), [character(4) :: 'e', ' '], 1, MPI_INFO_NULL, 1, &
                        MPI_COMM_WORLD, children, codes, ierror)
    call MPI_Bcast(heard, 8, MPI_CHARACTER, 0, children, ierror)
    call expect(heard == 'e,' .and. codes(1) == MPI_SUCCESS, 'the words of one program')
    call MPI_Comm_disconnect(children, ierror)
  end subroutine

  subroutine be_spawned()
    character(8) :: word, joined
    integer :: i, siblings
    HANDLE(MPI_Comm) :: parent
    joined = ''
    do i = 1, command_argument_count()
      call get_command_argument(i, word)
      joined = trim(joined) // trim(word) // ','
    end do
    call begin_checks()
    call MPI_Comm_get_parent(parent, ierror)
    call MPI_Comm_size(MPI_COMM_WORLD, siblings, ierror)
    do i = 0, siblings - 1
      call MPI_Bcast(joined, 8, MPI_CHARACTER, merge(MPI_ROOT, MPI_PROC_NULL, i == rank), parent, ierror)
    end do
    call MPI_Comm_disconnect(parent, ierror)
    call MPI_Finalize(ierror)
    stop
  end subroutine

#ifdef HAS_MPI_5
  subroutine buffers_may_be_automatic()
    integer :: got, bytes
    type(c_ptr) :: base
    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0, ierror)
    call MPI_Bsend(rank, 1, MPI_INTEGER, other, 0, MPI_COMM_WORLD, ierror)
    call MPI_Recv(got, 1, MPI_INTEGER, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call MPI_Buffer_detach(base, bytes, ierror)
    call expect(got == other, 'MPI_BUFFER_AUTOMATIC')
#ifdef USE_MPI_F08
    call expect(c_associated(base, c_loc(MPI_BUFFER_AUTOMATIC)), 'its address')
#endif
  end subroutine

  subroutine the_abi_describes_this_compiler()
    logical(8) :: truth, untruth
    logical :: flag
    character(2) :: text
    HANDLE(MPI_Info) :: info
    call MPI_Abi_get_fortran_booleans(8, truth, untruth, flag, ierror)
    call expect(flag .and. transfer(truth, 0_8) == transfer(.true._8, 0_8), 'the bits of .TRUE.')
    call expect(transfer(untruth, 0_8) == transfer(.false._8, 0_8), 'the bits of .FALSE.')
    call MPI_Abi_get_fortran_info(info, ierror)
    call MPI_Info_get(info, 'mpi_integer_size', 2, text, flag, ierror)
    call expect(flag .and. text == achar(48 + storage_size(rank) / 8), 'the size of an INTEGER')
    call MPI_Info_free(info, ierror)
  end subroutine
#endif

#ifdef HAS_REMOVED_CALLS
  subroutine removed_calls_take_default_integers()
    integer :: cells(4), places(2), datatype, extent(2)
    call MPI_Address(cells(1), places(1), ierror)
    call MPI_Address(cells(4), places(2), ierror)
    call MPI_Type_hindexed(2, [1, 1], places - places(1), MPI_INTEGER, datatype, ierror)
    extent = -1
    call MPI_Type_extent(datatype, extent(1), ierror)
    call expect(all(extent == [16, -1]), 'the calls of MPI-1')
    call MPI_Type_free(datatype, ierror)
  end subroutine
#endif

end program
