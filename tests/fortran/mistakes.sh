#!/usr/bin/env bash
# What a Fortran programmer is told about mistakes, by the compiler and at run time.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/../launcher/common.sh"

# build MODULE STATEMENT...: a program whose statements begin on line 7.
build() {
  printf '%s\n' 'program solver' "use $1" 'implicit none' 'integer :: rank, ierror' \
    'call MPI_Init(ierror)' 'call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)' "${@:2}" \
    'call MPI_Finalize(ierror)' 'end' >solver.f90
  mpifort -g solver.f90 -o solver
}

expect_error() { grep -qE -- "$1" err || fail "no line like '$1' in: $(<err)"; }

test_wrong_arguments_do_not_compile() {
  local module statement
  for module in mpi mpi_f08; do
    build $module 'call PMPI_Bcast(buffer=rank, count=1, datatype=MPI_INTEGER, root=0, &' \
      'comm=MPI_COMM_WORLD, ierror=ierror)'
    for statement in 'call MPI_Comm_size(MPI_COMM_WORLD, 2, ierror)' \
      'call MPI_Bcast(rank, 1.0, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)' \
      'call MPI_Send(rank, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)' \
      'print *, MPI_Aint_add(1, 2)'; do
      run 1 build $module "$statement" && expect_error '^solver.f90:7:'
    done
  done
  run 1 build mpi 'call MPI_Barrier(MPI_COMM_WORLD)' && expect_error 'Missing actual argument'
  run 1 build mpi_f08 'call MPI_Barrier(MPI_INTEGER)' && expect_error 'no specific subroutine'
}

test_an_error_names_the_routine_and_the_value() {
  build mpi 'call MPI_Send(rank, 1, MPI_INTEGER, 4, 0, MPI_COMM_WORLD, ierror)'
  run 6 mpiexec ./solver && expect_error 'MPI_Send: destination 4 is outside MPI_COMM_WORLD'
  build mpi_f08 'block; real :: x(4); call MPI_Bcast(x(::2), 3, MPI_REAL, 0, MPI_COMM_SELF); end block'
  run 1 mpiexec ./solver && expect_error 'MPI_Bcast: .* bytes 0 to 11 of an array section that has 8'
}

test_a_deadlock_report_names_the_line() {
  local module
  pkg-config --exists libdw || { skip_case "libdw-dev is not installed" && return; }
  for module in mpi mpi_f08; do
    build $module 'call MPI_Recv(ierror, 1, MPI_INTEGER, 1 - rank, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, rank)'
    run 123 mpiexec -n 2 ./solver && expect_error 'MPI_Recv from rank 1, tag 3.* solver \(solver.f90:7\)'
  done
}

test_an_abort_keeps_what_was_written() {
  build mpi "open (10, file='log')" "write (10, '(a)') 'the reason'" \
    'call MPI_Abort(MPI_COMM_WORLD, 9, ierror)'
  run 9 mpiexec ./solver
  expect_equal "$(<log)" "the reason"
}

test_an_abort_inside_a_print_statement_ends_the_job() {
  cat >solver.f90 <<'END'
use mpi_f08
call MPI_Init()
print *, last_words()
contains
  integer function last_words()
    call MPI_Abort(MPI_COMM_WORLD, 9)
    last_words = 0
  end function
end
END
  mpifort solver.f90 -o solver
  run 9 mpiexec ./solver
}

run_tests
