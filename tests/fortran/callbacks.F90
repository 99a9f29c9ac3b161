! Fortran's callbacks, and what Fortran and C (other_language.c) share. It runs on two ranks.
#include "spelling.inc"
module procedures
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  integer, parameter :: wide = MPI_ADDRESS_KIND
  integer :: seen_handle, seen_code
  integer(wide) :: seen_value, seen_state

  interface
    integer(c_int) function size_in_c(comm) bind(C)
      import :: c_int
      integer(c_int), value :: comm
    end function
    integer(c_int) function receive_in_c(cell, comm) bind(C)
      import :: c_int
      integer(c_int) :: cell
      integer(c_int), value :: comm
    end function
    integer(c_int) function tag_in_c(status) bind(C)
      import :: c_int
      type(*) :: status
    end function
    integer(c_int) function keyval_from_c() bind(C)
      import :: c_int
    end function
    integer(c_intptr_t) function set_in_c(comm, keyval) bind(C)
      import :: c_int, c_intptr_t
      integer(c_int), value :: comm, keyval
    end function
    integer(c_intptr_t) function get_in_c(comm, keyval, bytes) bind(C)
      import :: c_int, c_intptr_t
      integer(c_int), value :: comm, keyval, bytes
    end function
  end interface

contains

  subroutine add(invec, inoutvec, len, datatype)
    integer :: len
    HANDLE(MPI_Datatype) :: datatype
#ifdef USE_MPI_F08
    type(c_ptr), value :: invec, inoutvec
    integer, pointer :: x(:), y(:)
    call c_f_pointer(invec, x, [len])
    call c_f_pointer(inoutvec, y, [len])
    y = y + x
#else
    integer :: invec(len), inoutvec(len)
    inoutvec = inoutvec + invec
#endif
    seen_handle = NUMBER(datatype)
  end subroutine

  subroutine note_error(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code
    seen_handle = NUMBER(comm)
    seen_code = code
  end subroutine

  subroutine copy_plus_state(comm, keyval, state, original, copy, flag, code)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, code
    integer(wide) :: state, original, copy
    logical :: flag
    seen_handle = NUMBER(comm)
    copy = original + state
    flag = .true.
    code = MPI_SUCCESS
  end subroutine

  subroutine note_deletion(comm, keyval, value, state, code)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, code
    integer(wide) :: value, state
    seen_value = value
    code = MPI_SUCCESS
  end subroutine

  subroutine query(state, status, code)
    integer(wide) :: state
    STATUS(status)
    integer :: code
    FIELD(status, MPI_TAG) = int(state)
    call MPI_Status_set_elements(status, MPI_INTEGER, 3, code)
  end subroutine

  subroutine release(state, code)
    integer(wide) :: state
    integer :: code
    seen_state = state
    code = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, code)
    integer(wide) :: state
    logical :: complete
    integer :: code
    seen_code = merge(1, 0, complete)
    code = MPI_SUCCESS
  end subroutine

  subroutine store_plus_state(userbuf, datatype, count, filebuf, position, state, code)
    HANDLE(MPI_Datatype) :: datatype
    integer :: count, code
    integer(MPI_OFFSET_KIND) :: position
    integer(wide) :: state
#ifdef USE_MPI_F08
    type(c_ptr), value :: userbuf, filebuf
    integer, pointer :: given(:), stored(:)
    call c_f_pointer(userbuf, given, [position + count])
    call c_f_pointer(filebuf, stored, [count])
    stored = given(position + 1:) + int(state)
#else
    integer :: userbuf(*), filebuf(count)
    filebuf = userbuf(position + 1:position + count) + int(state)
#endif
    seen_handle = NUMBER(datatype)
    code = MPI_SUCCESS
  end subroutine

  subroutine stored_extent(datatype, extent, state, code)
    HANDLE(MPI_Datatype) :: datatype
    integer(wide) :: extent, state
    integer :: code
    extent = merge(4, 0, datatype == MPI_INTEGER)
    code = MPI_SUCCESS
  end subroutine

end module

program callbacks
  use procedures
  implicit none

  call begin_checks()
  call operations_get_fortran_handles()
  call error_handlers_get_fortran_handles()
  call attributes_are_copied_and_deleted()
  call attributes_cross_between_languages()
  call handles_and_statuses_cross_between_languages()
  call generalized_requests_call_back()
  call representations_call_back()
  call end_checks()

contains

  subroutine operations_get_fortran_handles()
    integer :: total(2)
    logical :: commutes
    HANDLE(MPI_Op) :: op
    call MPI_Op_create(add, .true., op, ierror)
    total = 1
    call MPI_Reduce_local([3, 4], total, 2, MPI_INTEGER, op, ierror)
    call MPI_Op_commutative(op, commutes, ierror)
    call expect(all(total == [4, 5]) .and. commutes, 'an operation')
    call expect(seen_handle == NUMBER(MPI_INTEGER), 'its datatype')
    call MPI_Op_free(op, ierror)
  end subroutine

  subroutine error_handlers_get_fortran_handles()
    integer :: code
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_Errhandler) :: handler
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)
    call MPI_Comm_create_errhandler(note_error, handler, ierror)
    call MPI_Comm_set_errhandler(comm, handler, ierror)
    call MPI_Errhandler_free(handler, ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, 2, 0, comm, code)
    call expect_class(code, MPI_ERR_RANK, 'the code of a failed call')
    call expect(seen_handle == NUMBER(comm) .and. seen_code == code, 'an error handler')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine attributes_are_copied_and_deleted()
    integer(wide), parameter :: large = 2_wide**40
    integer :: own, copied, dropped
    integer(wide) :: value
    logical :: flag
    HANDLE(MPI_Comm) :: comm, copy
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, flag, ierror)
    call expect(flag .and. value == huge(1), 'MPI_TAG_UB is a value')

    call MPI_Comm_create_keyval(copy_plus_state, note_deletion, own, 5_wide, ierror)
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, copied, 0_wide, ierror)
    call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, dropped, 0_wide, ierror)
    call MPI_Comm_dup(MPI_COMM_SELF, comm, ierror)
    call MPI_Comm_set_attr(comm, own, large, ierror)
    call MPI_Comm_set_attr(comm, copied, -large, ierror)
    call MPI_Comm_set_attr(comm, dropped, large, ierror)
    call MPI_Comm_dup(comm, copy, ierror)
    call expect(seen_handle == NUMBER(comm), 'the communicator of a copy callback')
    call MPI_Comm_get_attr(copy, copied, value, flag, ierror)
    call expect(flag .and. value == -large, 'MPI_COMM_DUP_FN')
    call MPI_Comm_get_attr(copy, dropped, value, flag, ierror)
    call expect(.not. flag, 'MPI_COMM_NULL_COPY_FN')
    call MPI_Comm_free(copy, ierror)
    call expect(seen_value == large + 5, 'a copy callback and a delete callback')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine attributes_cross_between_languages()
    integer :: keyval
    integer(wide) :: value, address
    logical :: flag
    HANDLE(MPI_Comm) :: comm, copy
    keyval = keyval_from_c()
    call MPI_Comm_dup(MPI_COMM_SELF, comm, ierror)
    address = set_in_c(NUMBER(comm), keyval)
    call MPI_Comm_get_attr(comm, keyval, value, flag, ierror)
    call expect(flag .and. value == address, 'a pointer from C reads as its address')

    call MPI_Comm_set_attr(comm, keyval, 2_wide**40, ierror)
    call MPI_Comm_dup(comm, copy, ierror)
    call MPI_Comm_free(comm, ierror)
    call expect(get_in_c(NUMBER(copy), keyval, 8) == 2_wide**40, 'C gets a pointer to the value')
#ifndef USE_MPI_F08
    call MPI_Attr_put(copy, keyval, -7, ierror)
    call MPI_Comm_get_attr(copy, keyval, value, flag, ierror)
    call expect(value == -7, 'a value of MPI-1 keeps its sign')
    call expect(get_in_c(copy, keyval, 4) == -7, 'C gets a pointer to an int for it')
#endif
    call MPI_Comm_free(copy, ierror)
  end subroutine

  subroutine handles_and_statuses_cross_between_languages()
    integer, asynchronous :: cell
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_Request) :: request
    STATUS(status)
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)
    call expect(size_in_c(NUMBER(comm)) == 2, 'a communicator in C')
    call expect(size_in_c(NUMBER(MPI_COMM_SELF)) == 1, 'a predefined one in C')
    NUMBER(request) = receive_in_c(cell, NUMBER(comm))
    call MPI_Send(rank, 1, MPI_INTEGER, other, 9, comm, ierror)
    call MPI_Wait(request, status, ierror)
    call expect(cell == other, 'a request from C')
#ifdef USE_MPI_F08
    call expect(tag_in_c(status) == 9, 'a status in C')
#else
    call expect(tag_in_c(status(1)) == 9, 'a status in C')
    call expect(tag_in_c(MPI_STATUS_IGNORE(1)) == -1, 'MPI_F_STATUS_IGNORE')
#endif
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine generalized_requests_call_back()
    integer :: count
    HANDLE(MPI_Request) :: request
    STATUS(status)
    call MPI_Grequest_start(query, release, cancel, 42_wide, request, ierror)
    call MPI_Grequest_complete(request, ierror)
    call MPI_Cancel(request, ierror)
    call MPI_Wait(request, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, count, ierror)
    call expect(FIELD(status, MPI_TAG) == 42 .and. count == 3, 'a query callback')
    call expect(seen_state == 42 .and. seen_code == 1, 'a free callback and a cancel callback')
  end subroutine

  subroutine representations_call_back()
    integer(MPI_OFFSET_KIND), parameter :: zero = 0
    integer :: got(2)
    HANDLE(MPI_File) :: file
#if defined(USE_MPI) && defined(MODULE_LACKS_NULL_CONVERSION)
    external :: MPI_CONVERSION_FN_NULL
#endif
    call MPI_Register_datarep('shifted ', MPI_CONVERSION_FN_NULL, store_plus_state, stored_extent, &
                              100_wide, ierror)
    call MPI_File_open(MPI_COMM_SELF, 'numbers' // achar(48 + rank) // '  ', &
                       MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &
                       file, ierror)
    call MPI_File_set_view(file, zero, MPI_INTEGER, MPI_INTEGER, 'shifted', MPI_INFO_NULL, ierror)
    call MPI_File_write_at(file, zero, [1, 2], 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    got = 0
    call MPI_File_read_at(file, zero, got, 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call expect(all(got == [101, 102]) .and. seen_handle == NUMBER(MPI_INTEGER), 'a conversion')
    call MPI_File_close(file, ierror)
    call expect(file == MPI_FILE_NULL, 'MPI_FILE_NULL')
  end subroutine

end program
