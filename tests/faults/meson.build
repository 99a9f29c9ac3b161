fault_programs = []
foreach name, sources : {'chaos': ['chaos.cpp', 'traffic.cpp'], 'deaths': ['deaths.cpp']}
  fault_programs += executable(name, sources,
    include_directories: [root_include, include_directories('../../include')],
    dependencies: threads,
    link_with: standard_library,
    override_options: test_options + (name == 'chaos' ? ['optimization=1'] : []),
  )
endforeach
fault_environment = test_environment + {'PROGRAMS': meson.current_build_dir()}

foreach run : [
  ['deaths', 'deaths.sh', [], 'faults', 300],
  ['random deaths', 'chaos.sh', ['1', '48'], 'faults', 300],
  ['a thousand runs with random deaths', 'chaos.sh', ['1', '1000'], 'long', 3000],
  ['lost hosts', 'lost_hosts.sh', [], 'cluster', 300],
]
  test(run[0], find_program(run[1]), args: run[2], suite: run[3], timeout: run[4],
    env: fault_environment, depends: [stage, fault_programs], is_parallel: false)
endforeach
test('recovery in each ABI and language', find_program('bindings.sh'),
  suite: 'abi', env: fault_environment + {'ABIS': ' '.join(abis)}, depends: stage, timeout: 200)
