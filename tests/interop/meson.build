netpipe = find_program('netpipe.sh')
foreach abi, program : {'mpich': 'NPmpich2', 'openmpi': 'NPopenmpi'}
  if abi in get_option('abis')
    foreach substitution : ['preload', 'automatic']
      test(f'@program@ with @substitution@ substitution', netpipe,
        args: [abi, program, substitution],
        suite: 'interop', env: test_environment, depends: stage, timeout: 120)
    endforeach
  endif
endforeach
