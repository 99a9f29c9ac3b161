# Each test makes its own hosts (see testbed), or is skipped where it lacks the rights.
foreach name : ['ssh', 'failures', 'slurm', 'hydra', 'prrte', 'tcp_filter']
  test(name, find_program(name + '.sh'),
    suite: 'cluster', env: test_environment, depends: stage, timeout: 300, is_parallel: false)
endforeach
test('many_ranks', find_program('many_ranks.sh'),
  suite: 'cluster', env: test_environment, depends: stage, timeout: 300, is_parallel: false)

test('large_job', find_program('large_job.sh'),
  suite: 'long', env: test_environment, depends: stage, timeout: 1500, is_parallel: false)

foreach starter : ['selection', 'pmi2', 'pmix', 'hydra', 'prrte']
  test('deadlock ' + starter, find_program('deadlock.sh'),
    args: starter == 'selection' ? [] : [starter],
    env: test_environment + {'PROGRAMS': meson.project_build_root() / 'tests/deadlock'},
    depends: [stage, deadlock_programs],
    suite: starter == 'selection' ? 'cluster' : 'long',
    timeout: 900,
    is_parallel: false,
  )
endforeach

# The MPI suite on 3 hosts of 2 ranks. Beyond a selection, it runs only when asked for by name.
selection = ['point_to_point ssh', 'point_to_point pmi2', 'threads pmix']
run_on_cluster = find_program('run_job')
foreach name, program : standard_programs
  foreach starter : pmix.found() ? ['ssh', 'pmi2', 'pmix'] : ['ssh', 'pmi2']
    test(name + ' ' + starter, run_on_cluster,
      args: [starter, program],
      env: test_environment + mpi_suites[name].get('environment', {}),
      depends: stage,
      suite: name + ' ' + starter in selection ? 'cluster' : 'long',
      timeout: 300,
      is_parallel: false,
    )
  endforeach
endforeach
