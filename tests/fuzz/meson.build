corpus_test = executable('corpus_test', 'corpus_test.cpp', 'parsers.cpp',
  dependencies: [catch_main, launcher], override_options: test_options)
test('corpus', corpus_test, suite: 'unit', workdir: meson.current_source_dir() / 'corpus', timeout: 120)

# For scripts/fuzz. It takes only the files that the parsers need, to spare compiling the rest.
if cxx.has_argument('-fsanitize=fuzzer-no-link')
  fuzzed = []
  foreach folder, names : {
    'launcher/command': [
      'allocation', 'command_line', 'config_file', 'foreign_options', 'foreign_variables', 'given',
      'host_choice', 'host_list', 'intel_pinning', 'launcher_choice', 'node_list', 'option_table',
      'options', 'placement_policy', 'rank_environment', 'rank_file', 'stream_options',
    ],
    'launcher/host': ['cpus', 'elf_file', 'substitution'],
    'launcher/job': ['job_spec', 'output_pattern', 'pmi_server'],
    'launcher/remote': ['link'],
    'launcher/system': ['connection', 'event_loop', 'sink'],
    'runtime/base': [
      'advice', 'environment', 'error', 'installation', 'log', 'machine', 'settings', 'start_keys',
      'text', 'text_file',
    ],
    'runtime/bootstrap': ['placement'],
    'runtime/process': ['port_name'],
    'runtime/watch': ['snapshot'],
  }
    foreach name : names
      fuzzed += files(meson.project_source_root() / folder / name + '.cpp')
    endforeach
  endforeach
  fuzz_flags = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
  executable('fuzzer', 'fuzzer.cpp', 'parsers.cpp', fuzzed,
    include_directories: root_include,
    dependencies: [dl, libelf],
    cpp_args: fuzz_flags + ['-D_GLIBCXX_ASSERTIONS', '-gline-tables-only'],
    link_args: fuzz_flags,
    override_options: ['optimization=1'],
    build_by_default: false,
  )
endif
