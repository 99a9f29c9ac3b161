#!/usr/bin/env bash
# Jobs that were started separately, and meet.
# shellcheck source=tests/dynamic/common.sh
source "$(dirname "$0")/common.sh"

# serve COMMAND...: in the background, until its port is open.
serve() {
  rm -f port
  timeout 60 "$@" >server.out 2>&1 &
  server=$!
  eventually test -e port
}

expect_server_ends() {
  wait "$server" || fail "the server failed: $(<server.out)"
  expect_equal "$(<server.out)" ""
}

test_a_server_takes_one_client_after_another() {
  serve mpiexec -n 2 connector server 3
  quietly mpiexec -n 2 connector client "$(<port)" && expect_lines served served
  quietly connector client "$(<port)"$'\r\n' && expect_lines served
  TAGLINE_NETWORK=on quietly connector client "$(<port)" && expect_lines served
  expect_server_ends
  quietly connector client "$(<port)" && expect_output "is not open"
}

test_a_client_that_gave_up_is_passed_over() {
  serve connector late_server
  quietly mpiexec -n 2 connector client "$(<port)" timeout 0.05
  expect_output "did not accept in time"
  touch go
  quietly connector client "$(<port)" && expect_lines served
  expect_server_ends
}

test_a_client_needs_the_secret_and_holds_up_no_other() {
  local parts
  TAGLINE_SHM=off TAGLINE_NETWORK=on serve connector server 1
  IFS=/ read -ra parts <port
  [[ ${parts[4]} == 127.0.0.1:* ]] || fail "the port is not on loopback: $(<port)"
  exec {silent}<>"/dev/tcp/${parts[4]/://}"
  quietly connector client "tagline/${parts[1]}/${parts[2]}/$(printf '0%.0s' {1..32})"
  expect_output "refused the connection"
  TAGLINE_SHM=off quietly connector client "$(<port)" timeout 8 && expect_lines served
  exec {silent}>&-
  expect_server_ends
}

test_another_user_is_turned_away_even_with_the_secret() {
  ((EUID == 0)) || { skip_case "being another user takes root" && return; }
  serve connector server 1
  cp "$PROGRAMS/connector" "$(library_of standard)" .
  chmod a+rx "$scratch" . ./*
  LD_LIBRARY_PATH=. quietly setpriv --reuid 65534 --regid 65534 --clear-groups \
    ./connector client "$(<port)"
  expect_output "belongs to another user"
  quietly connector client "$(<port)" && expect_lines served
  expect_server_ends
}

test_bad_names_of_ports_are_refused() {
  quietly connector bad_ports
  quietly mpiexec -n 2 connector client host:27
  expect_output "'host:27' is not a name that MPI_Open_port gave"
}

test_two_processes_join_over_a_socket() {
  quietly connector join && expect_lines joined joined
}

test_names_reach_the_jobs_of_one_mpiexec_or_one_folder() {
  quietly mpiexec connector names
  quietly connector names
  local -x TAGLINE_NAME_FOLDER=$PWD/names
  quietly connector names
  serve mpiexec connector named_server ../ocean
  quietly connector named_client ../ocean && expect_lines served
  expect_server_ends
  expect_equal "$(ls -A names)" ""
  chmod go+rx names
  if connector named_client ocean 2>err; then fail "it used a folder that others can read"; fi
  expect_error "chmod 700"
}

run_tests
