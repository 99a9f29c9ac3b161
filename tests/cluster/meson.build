# Each test makes its own hosts (see testbed), or is skipped where it lacks the rights.
foreach name : ['ssh', 'failures', 'slurm', 'hydra', 'prrte', 'tcp_filter']
  test(name, find_program(name + '.sh'),
    suite: 'cluster', env: test_environment, depends: stage, timeout: 300, is_parallel: false)
endforeach
test('many_ranks', find_program('many_ranks.sh'),
  suite: 'cluster', env: test_environment, depends: stage, timeout: 300, is_parallel: false)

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
