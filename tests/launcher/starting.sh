#!/usr/bin/env bash
# What each rank is started with, and what is refused.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

test_programs_form_one_job() {
  local report='pmi_init; pmi get_appnum; echo "$0 $PMI_RANK/$PMI_SIZE ${REPLY##*=}"; pmi finalize'
  run 0 mpirun --allow-run-as-root --oversubscribe -np 2 bash -c "$report" a : bash -c "$report" b
  expect_lines "a 0/3 0" "a 1/3 0" "b 2/3 1"
}

test_arguments_arrive_as_typed() {
  run 0 mpiexec printf '<%s>' -n '' 'a b' '$HOME' '"'
  expect_equal "$(<out)" '<-n><><a b><$HOME><">'
}

test_a_program_is_found_from_its_directory() {
  mkdir work
  echo 'echo "$PWD"' >work/where
  chmod +x work/where
  run 0 mpiexec -gwdir work where : ./where : -wd / work/where : -wd / -path work where
  expect_lines "$(realpath work)" "$(realpath work)" / /
}

test_a_directory_path_or_variable_is_one_programs_alone() {
  local report='echo "$0 ${PWD##*/} ${A-}"'
  mkdir work
  run 0 mpiexec -wdir work -x A=1 sh -c "$report" first : sh -c "$report" second
  expect_lines "first work 1" "second ${PWD##*/} "
  cp /bin/true work/found
  run 127 mpiexec -path work found : found
  run 0 mpiexec -gpath work found : found
}

test_options_beside_a_file_of_programs_hold_for_all() {
  mkdir work
  printf '%s\r\n' '// Options alone' '-genv B 2 -x C=3' "-n 1 sh -c 'echo \${PWD##*/} \$A\$B\$C' :" \
    "-np 1 -wdir / -x A=4 sh -c 'echo \$PWD \$A\$B\$C'" >programs
  run 0 mpiexec -wdir work --app programs -x A=1 && expect_lines "work 123" "/ 423"
  run 2 mpiexec --app programs true && expect_message "--app names the programs, but 'true' follows"
}

test_scripts_find_their_rank_under_any_launchers_names() {
  run 0 mpiexec -launcher fork --host a:2,b --map-by node sh -c 'echo $MPI_LOCALRANKID/$MPI_LOCALNRANKS \
    $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_LOCAL_SIZE'
  expect_lines "0/2 0/3 0/2" "0/1 1/3 0/1" "1/2 2/3 1/2"
}

test_a_program_built_for_mpich_sees_no_sign_of_open_mpi() {
  [[ -e $(library_of mpich) ]] || { skip_case "the MPICH ABI is not built" && return; }
  echo 'int execlp(const char*, const char*, ...); int main(void) { execlp("env", "env", (char*)0); }' |
    cc -x c - -x none -Wl,--no-as-needed "$(library_of mpich)" -o on_mpich
  run 0 mpiexec ./on_mpich
  expect_equal "$(grep -E '^(OMPI_COMM|MPI_LOCAL)' out | xargs)" "MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1"
}

test_the_network_interface_can_be_named() {
  UCX_NET_DEVICES=other run 0 mpiexec -iface lo printenv UCX_NET_DEVICES && expect_lines lo
  echo 'localhost ifhn=127.0.0.1' >hosts
  UCX_NET_DEVICES=other run 0 mpiexec -f hosts printenv UCX_NET_DEVICES && expect_lines lo
}

test_quiet_leaves_only_the_status() {
  run 3 mpiexec -q --mca btl self sh -c 'exit 3' && expect_equal "$(<err)" ""
  run 127 mpiexec -q no-such-program && expect_message "no-such-program"
}

test_bad_input_gets_one_line() {
  run 2 mpiexec --no-such-option true && expect_message "unknown option --no-such-option"
  run 2 mpiexec -wdir nowhere true && expect_message "cannot work in nowhere"
  TAGLINE_SHM=perhaps run 2 mpiexec -n 3 true && expect_message "TAGLINE_SHM=perhaps is not valid"
  TAGLINE_SMH=off run 0 mpiexec -n 3 true : true && expect_message "TAGLINE_SMH is not a setting"
  run 127 mpiexec touch started : -n 3 no-such-program && expect_message "no-such-program"
  [[ ! -e started ]] || fail "part of a job with a missing program ran"
  echo '#!/no/such/shell' >script
  run 126 mpiexec -n 3 ./script && expect_message "Permission denied"
  chmod +x script
  run 126 mpiexec -n 3 ./script && expect_message "interpreter is missing"
}

test_running_out_of_descriptors_ends_the_job() {
  run 1 bash -c 'ulimit -n 40; mpiexec -n 100 sleep 100'
  expect_message "Too many open files"
}

test_ranks_get_the_limits_and_signals_that_mpiexec_got() {
  local report='ulimit -n; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
  run 0 bash -c 'ulimit -Sn 40; trap "" HUP; mpiexec -n 30 bash -c "$0"; bash -c "$0"' "$report"
  expect_equal "$(sort -u out | wc -l) $(wc -l <out)" "3 93"
}

test_closed_standard_descriptors_are_harmless() {
  mpiexec -n 2 bash -c 'pmi_init; echo lost; cat; pmi finalize' <&- >&- 2>&-
}

test_a_rank_can_start_its_own_job() {
  local report='echo "$PMI_RANK/$PMI_SIZE ${LD_AUDIT-} $(ls -l /proc/$$/fd | grep -c socket:)"'
  LD_AUDIT='' run 0 mpiexec -n 2 mpiexec --abi none -n 3 bash -c "$report" </dev/null
  expect_lines {0,0,1,1,2,2}"/3  2"
}

test_ranks_share_the_cpus_unless_crowded() {
  local report='echo "$(nproc) $TAGLINE_JOB_CORES"' all usable
  unset OMP_NUM_THREADS OMP_THREAD_LIMIT
  run 0 mpiexec sh -c "$report"
  read -r all usable <out
  expect_equal "$all" "$(nproc)"
  run 0 mpiexec -n "$usable" sh -c "$report"
  expect_equal "$(awk '{ sum += $1 } END { print sum, $2 }' out)" "$all $usable"
  run 0 mpiexec -n $((usable + 1)) sh -c "$report"
  expect_equal "$(sort -u out)" "$all $usable"
  run 0 mpiexec --bind-to hwthread --report-bindings grep Cpus_allowed_list /proc/self/status
  expect_message "rank 0 is bound to CPU $(cut -f2 out)"
}

test_it_describes_itself() {
  run 0 mpiexec --version
  grep -q '^mpiexec (Tagline) [0-9]' out
  run 0 mpiexec --help
  grep -q -- --bind-to out
  TAGLINE_SHM=off run 0 mpiexec --info
  grep -q 'UCX 1\.[0-9.]* in /' out
  grep -q 'TAGLINE_SHM=off (default on)' out
  grep -q 'standard .*/libmpi_abi.so.1$' out
}

test_a_file_in_utf16_is_read_or_refused_by_that_name() {
  local encoding options
  for encoding in UTF-16LE UTF-16BE; do
    printf '\xEF\xBB\xBFlocalhost:2\r\n' | iconv -f UTF-8 -t $encoding >wide
    run 0 mpiexec -hostfile wide echo here
    [[ $(<out) == $'here\nhere' ]]
  done
  printf 'localhost:2\r\n' | iconv -t UTF-16BE >wide
  for options in "-hostfile wide true" "-file wide true" "-configfile wide"; do
    # shellcheck disable=SC2086
    run 2 mpiexec $options
    expect_message "wide has NUL bytes, and is not UTF-16 with a byte-order mark"
  done
}

run_tests
