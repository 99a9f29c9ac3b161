fortran_test = {'env': test_environment, 'depends': stage, 'timeout': 180}
fortran_programs = find_program('programs.sh')
fortran_plugin = find_program('plugin.sh')

if has_fortran
  test('Fortran programs', fortran_programs, args: 'tagline', suite: 'fortran', kwargs: fortran_test)
  test('Fortran plugin', fortran_plugin, args: 'tagline', suite: 'fortran', kwargs: fortran_test)
  test('Fortran mistakes', find_program('mistakes.sh'), suite: 'fortran', kwargs: fortran_test)
endif

foreach abi : ['mpich', 'openmpi']
  if has_fortran and abi in get_option('abis')
    test(f'Fortran programs for @abi@', fortran_programs, args: ['tagline', abi], suite: 'fortran',
      kwargs: fortran_test)
  endif
  foreach packager : abi in get_option('abis') ? ['debian', 'conda'] : []
    foreach subject, script : {
      'programs': fortran_programs, 'plugin': fortran_plugin, 'symbols': find_program('symbols.sh'),
    }
      test(f'Fortran @subject@ for @abi@ of @packager@', script, args: [packager, abi],
        suite: 'interop', kwargs: fortran_test)
    endforeach
  endforeach
endforeach
