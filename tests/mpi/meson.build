without_helper = {'TAGLINE_WINDOW_THREAD': 'off'}

# Catch2 programs that run under mpiexec: each on every count of ranks that it lists, over shared
# memory and over TCP. 'abis' also builds it for the other ABIs; 'environment' adds variables;
# 'threaded' has scripts/sanitize run it under ThreadSanitizer.
mpi_suites = {
  'collectives': {
    'sources': files(
      'collective_behaviour_test.cpp', 'collective_limits_test.cpp', 'collective_model_test.cpp'),
    'ranks': [3],
    'abis': true,
  },
  'point_to_point': {
    'sources': files('completion_test.cpp', 'probe_test.cpp', 'send_receive_test.cpp'),
    'ranks': [1, 2, 5],
    'abis': true,
  },
  'errors': {'sources': files('errors_test.cpp'), 'ranks': [1, 2], 'abis': true},
  'datatypes': {
    'sources': files('custom_datatype_test.cpp', 'datatype_test.cpp'),
    'ranks': [1, 2],
    'abis': true,
  },
  'files': {
    'sources': files('file_test.cpp', 'file_view_test.cpp'),
    'ranks': [1, 2, 5],
    'abis': true,
  },
  'windows': {
    'sources': files('rdma_test.cpp', 'window_access_test.cpp', 'window_rules_test.cpp'),
    'ranks': [1, 2, 4],
    'threaded': true,
    'abis': true,
  },
  'accumulates': {
    'sources': files('accumulate_test.cpp'),
    'ranks': [1, 3],
    'environment': {'TEST_THREADS': 'multiple'},
    'threaded': true,
  },
  'communicators': {
    'sources': files('comm_test.cpp', 'objects_test.cpp', 'topology_test.cpp'),
    'ranks': [1, 2, 5],
    'abis': true,
  },
  'partitioned': {'sources': files('partitioned_test.cpp'), 'ranks': [1, 3]},
  'channels': {
    'sources': files('channel_test.cpp', 'channel_window_test.cpp'),
    'ranks': [2, 3],
  },
  'single_copy': {
    'sources': files('single_copy_test.cpp'),
    'ranks': [2, 3],
    'environment': without_helper,
  },
  'overlap': {'sources': files('overlap_test.cpp'), 'ranks': [2, 3], 'threaded': true},
  'cancelling': {'sources': files('cancel_send_test.cpp'), 'ranks': [1, 2, 3]},
  'traffic': {'sources': files('traffic_test.cpp'), 'ranks': [2, 5]},
  'tools': {'sources': files('tools_test.cpp'), 'ranks': [1, 2], 'abis': true},
  'volume': {'sources': files('volume_test.cpp'), 'ranks': [2], 'environment': {'TEST_PAIR': '1'}},
  'threads': {
    'sources': files('threads_test.cpp'),
    'ranks': [1, 2, 3],
    'environment': {'TEST_THREADS': 'multiple'},
    'threaded': true,
  },
}

test('sessions', find_program('sessions.sh'),
  suite: 'mpi', env: test_environment, depends: stage, timeout: 200)

run_job = find_program('run_job')
standard_programs = {}
foreach abi : abis
  library = get_variable(abi + '_library')
  mpi_header = declare_dependency(
    include_directories: include_directories('../../libmpi/abi' / abi, '../../include'))
  mpi_main = static_library('mpi_main_' + abi, 'main.cpp',
    dependencies: [catch, mpi_header], override_options: test_options)
  foreach name, suite : mpi_suites
    if abi != 'standard' and not suite.get('abis', false)
      continue
    endif
    program = executable(abi == 'standard' ? name : name + '_' + abi, suite['sources'],
      dependencies: [catch, mpi_header, threads],
      link_with: [mpi_main, library],
      override_options: test_options,
    )
    standard_programs += abi == 'standard' ? {name: program} : {}
    foreach ranks : abi == 'standard' ? suite['ranks'] : [2]
      foreach transport : abi == 'standard' ? ['shm', 'tcp'] : ['shm']
        test('@0@ @1@ @2@'.format(program.name(), ranks, transport), run_job,
          args: [transport, ranks.to_string(), program],
          env: test_environment + suite.get('environment', {}),
          depends: stage,
          suite: ['mpi'] + (suite.get('threaded', false) ? ['threaded'] : []),
          timeout: 200,
          is_parallel: false,
        )
      endforeach
    endforeach
  endforeach
endforeach

# --check accuses none of them.
foreach name, suite : mpi_suites
  test(name + ' under --check', run_job,
    args: ['shm', suite['ranks'][-1].to_string(), standard_programs[name], '~[nonportable]~[.]'],
    env: test_environment + suite.get('environment', {}) + {'TAGLINE_CHECK': 'on'},
    depends: stage, suite: name == 'volume' ? 'long' : 'observe', timeout: 200, is_parallel: false)
endforeach

# These are not in the suites that scripts/sanitize runs, because LeakSanitizer needs ptrace.
untraced = executable('untraced', '../restricted/untraced.c')
foreach name : ['channels', 'single_copy', 'overlap']
  test(name + ' 2 without ptrace', untraced,
    args: [run_job.full_path(), 'shm', '2', standard_programs[name]],
    env: test_environment + {'TEST_NO_PTRACE': '1'} + mpi_suites[name].get('environment', {}),
    depends: stage, suite: 'restricted', timeout: 200, is_parallel: false)
endforeach
test('collectives 3 without ptrace', untraced,
  args: [run_job.full_path(), 'shm', '3', standard_programs['collectives'], 'long blocks*'],
  env: test_environment, depends: stage, suite: 'restricted', timeout: 200, is_parallel: false)

foreach name, environment : {
  'streaming': {'TAGLINE_STREAMING': 'on'},
  'not streaming': {'TAGLINE_STREAMING': 'off'},
  'streaming without channels': {'TAGLINE_STREAMING': 'on', 'TAGLINE_PIPES': '0', 'TEST_NO_CHANNELS': '1'},
  'with private memory': {'UCX_ALLOC_PRIO': 'heap', 'TEST_NO_CHANNELS': '1'},
  'always asleep': {'TAGLINE_SPIN_MICROSECONDS': '0', 'TAGLINE_CROWDED': 'on'},
}
  foreach program : ['channels', 'single_copy']
    test(program + ' 2 ' + name, run_job,
      args: ['shm', '2', standard_programs[program]],
      env: test_environment + environment + mpi_suites[program].get('environment', {}),
      depends: stage,
      suite: 'mpi',
      timeout: 200,
      is_parallel: false,
    )
  endforeach
endforeach

# What users may set for UCX. A segment may end anywhere in a message of plain bytes.
small_segments = {
  'UCX_MM_FIFO_ELEM_SIZE': '128', 'UCX_MM_SEG_SIZE': '512', 'UCX_TCP_TX_SEG_SIZE': '512',
}
foreach run : [
  ['datatypes', 'shm', 'with small segments', small_segments, ['~plain bytes*']],
  ['datatypes', 'tcp', 'with small segments', small_segments, ['~plain bytes*']],
  ['windows', 'tcp', 'by RDMA', {'TAGLINE_RDMA': 'on'}, []],
  ['windows', 'shm', 'with only TCP for UCX', {'UCX_TLS': 'tcp,self'}, []],
]
  test('@0@ 2 @1@ @2@'.format(run[0], run[1], run[2]), run_job,
    args: [run[1], '2', standard_programs[run[0]]] + run[4],
    env: test_environment + run[3],
    depends: stage,
    suite: 'mpi',
    timeout: 200,
    is_parallel: false,
  )
endforeach

test('accumulates 3 tcp by RDMA', run_job,
  args: ['tcp', '3', standard_programs['accumulates'], 'random*'],
  env: test_environment + mpi_suites['accumulates']['environment'] + {
    'TAGLINE_RDMA': 'on', 'TEST_GRANULARITY': '8'},
  depends: stage, suite: 'long', timeout: 200, is_parallel: false)

# Many ranks make communicators in another way than few.
test('communicators 17 shm', run_job,
  args: ['shm', '17', standard_programs['communicators']],
  env: test_environment, depends: stage, suite: 'mpi', timeout: 200, is_parallel: false)

# Each algorithm of the collectives on each number of ranks. On shared memory, the persistent forms
# and the intercommunicators still use messages.
at_once = {'TAGLINE_COLL_WARM_UP': '0'}
collective_routes = {
  'as chosen': ['shm', {}],
  'short': ['shm', at_once + {'TAGLINE_COLL_ALGORITHM': 'short'}],
  'long': ['shm', at_once + {'TAGLINE_COLL_ALGORITHM': 'long'}],
  'on hosts of three': ['shm', {'TAGLINE_COLL_HOST_SIZE': '3'}],
  'short over tcp': ['tcp', {'TAGLINE_COLL_ALGORITHM': 'short'}],
  'long over tcp': ['tcp', {'TAGLINE_COLL_ALGORITHM': 'long'}],
}
collective_runs = [
  ['without regions', 'shm', '9', {'TAGLINE_COLL_REGIONS': '0'}, []],
  ['with private memory', 'shm', '4', {'UCX_ALLOC_PRIO': 'heap'}, []],
  ['long on hosts of two', 'shm', '5', {'TAGLINE_COLL_HOST_SIZE': '2', 'TAGLINE_COLL_ALGORITHM': 'long'}, []],
  ['always asleep', 'shm', '2', {'TAGLINE_SPIN_MICROSECONDS': '0', 'TAGLINE_CROWDED': 'on'}, []],
  ['with shortcuts', 'shm', '3', {'TAGLINE_CROWDED': 'off'}, []],
  ['with shortcuts', 'shm', '5', {'TAGLINE_CROWDED': 'off'}, []],
  ['mismatched with shortcuts', 'shm', '3', {'TAGLINE_CROWDED': 'off'}, ['[shared]']],
  ['long and streaming', 'shm', '3', at_once + {'TAGLINE_COLL_ALGORITHM': 'long', 'TAGLINE_STREAMING': 'on'}, []],
  ['in tiers', 'shm', '18', at_once + {'TAGLINE_CROWDED': 'off'}, ['every*model,a sum*,MPI_MAXLOC*']],
  ['mismatched', 'shm', '2', {}, ['[shared]']],
  ['mismatched', 'shm', '5', {}, ['[shared]']],
]
foreach name, route : collective_routes
  foreach ranks : ['1', '2', '3', '4', '5', '6', '7', '8', '9', '17']
    collective_runs += [[name, route[0], ranks, route[1], []]]
  endforeach
endforeach
foreach run : collective_runs
  test('collectives @0@ @1@'.format(run[2], run[0]), run_job,
    args: [run[1], run[2], standard_programs['collectives'], run[4]],
    env: test_environment + run[3],
    depends: stage,
    suite: 'collectives',
    timeout: 200,
    is_parallel: false,
  )
endforeach
