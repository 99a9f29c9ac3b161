on_stage = {'env': test_environment, 'depends': stage, 'timeout': 120}

test('mpi.h is valid C99 and C++11', find_program('languages.sh'), suite: 'abi', kwargs: on_stage)
test('Clang checks buffers', find_program('type_tags.sh'), suite: 'interop', kwargs: on_stage)
test('prototypes match the standard ABI', find_program('prototypes.sh'),
  suite: ['abi', 'interop'], kwargs: on_stage)
test('libraries export only MPI', find_program('exports.sh'), args: get_option('abis'),
  suite: 'abi', kwargs: on_stage)
test('mistakes in the function table are refused', find_program('function_table.sh'), suite: 'abi')

packagers = {
  'standard': ['conda'],
  'mpich': ['debian', 'conda'],
  'openmpi': ['debian', 'conda'],
}
compare_constants = find_program('constants.sh')
compare_symbols = find_program('symbols.sh')

foreach abi, abi_packagers : packagers
  status_test = executable(f'status_test_@abi@', 'status_test.cpp',
    include_directories: [public_include, include_directories('../../libmpi/abi' / abi)],
    dependencies: catch_main,
    override_options: test_options,
  )
  test(f'@abi@ status', status_test, suite: 'abi')

  foreach packager : abi_packagers
    test(f'@abi@ constants match @packager@', compare_constants, args: [abi, packager],
      suite: ['abi', 'interop'], kwargs: on_stage)
    if abi != 'standard' and abi in get_option('abis')
      test(f'@abi@ symbols match @packager@', compare_symbols, args: [abi, packager],
        suite: ['abi', 'interop'], kwargs: on_stage)
    endif
  endforeach
endforeach
