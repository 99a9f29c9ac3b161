dynamic_programs = []
foreach name : ['spawner', 'connector', 'keys']
  dynamic_programs += executable(name, name + '.c',
    include_directories: [root_include, include_directories('../../include')],
    dependencies: threads,
    link_with: standard_library,
    override_options: test_options,
  )
endforeach

foreach name : ['spawn', 'ports', 'keys']
  test(name, find_program(name + '.sh'),
    suite: 'dynamic',
    env: test_environment + {'PROGRAMS': meson.current_build_dir()},
    depends: [stage, dynamic_programs],
    timeout: 200,
  )
endforeach
test('spawn keys under Hydra', find_program('keys.sh'),
  suite: 'interop',
  env: interop_environment + {'PROGRAMS': meson.current_build_dir()},
  depends: [stage, dynamic_programs],
  timeout: 200,
)
