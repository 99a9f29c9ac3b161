# The sanitizers follow neither its stacks nor its allocator.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

wrapped = []
foreach call : ['eventfd', 'sched_yield', 'shmat', 'shmctl', 'shmdt', 'shmget']
  wrapped += '-Wl,--wrap=' + call
endforeach
simulator = declare_dependency(
  link_whole: static_library('simulator', 'cluster.cpp', 'memory.cpp', 'network.cpp', 'programs.cpp',
    include_directories: root_include, dependencies: ucx_headers,
    override_options: ['optimization=1']),
  link_args: wrapped,
  dependencies: runtime,
)

simulation = executable('simulation', 'costs_test.cpp', 'results_test.cpp',
  dependencies: [catch_main, simulator], override_options: test_options)
test('simulation', simulation, suite: 'simulation', timeout: 300)
test('simulation of the largest jobs', simulation, args: '[largest]', suite: 'long', timeout: 3000)

agreement = executable('agreement', 'agreement_test.cpp',
  dependencies: [catch_main, runtime], override_options: ['optimization=1'])
test('agreement', agreement, suite: 'simulation', timeout: 300)
test('agreement in larger groups', agreement, args: '[largest]', suite: 'long', timeout: 3000)
