# Other people's programs. Each entry has a name, the ABI that it needs, a script and its arguments.
interop_tests = [
  ['hpcc', 'openmpi', 'hpcc.sh', []],
  ['LAMMPS', 'openmpi', 'lammps.sh', []],
  ['GROMACS', 'openmpi', 'gromacs.sh', []],
  ['Boost.MPI', 'openmpi', 'boost_mpi.sh', []],
  ['PETSc', 'openmpi', 'petsc.sh', []],
  ['MUMPS', 'openmpi', 'mumps.sh', []],
  ['CP2K', 'openmpi', 'cp2k.sh', []],
  ['Rmpi', 'openmpi', 'rmpi.sh', []],
  ['NWChem', 'mpich', 'nwchem.sh', []],
  ['ChainerMN', 'mpich', 'python.sh', ['chainer', 'chainermn']],
]
foreach program : ['IMB-MPI1', 'IMB-NBC', 'IMB-P2P', 'IMB-RMA']
  interop_tests += [[program, 'mpich', 'intel_benchmarks.sh', [program]]]
endforeach
foreach abi, netpipe : {'mpich': 'NPmpich2', 'openmpi': 'NPopenmpi'}
  foreach way : ['preload', 'automatic']
    interop_tests += [[f'@netpipe@ with @way@ substitution', abi, 'netpipe.sh', [abi, netpipe, way]]]
  endforeach
  foreach packager : ['debian', 'conda']
    interop_tests += [[f'@abi@ language bindings of @packager@', abi, 'language_bindings.sh', [abi, packager]]]
    interop_tests += [[f'a rank starts the @abi@ launcher of @packager@', abi, 'nested_launcher.sh', [abi, packager]]]
  endforeach
  interop_tests += [[f'libraries for @abi@ are linked', abi, 'linked_libraries.sh', [abi]]]
  interop_tests += [[f'ScaLAPACK for @abi@', abi, 'scalapack.sh', [abi]]]
endforeach
python_cases = {
  'mpich': ['exception', 'dask', 'dask-mpi', 'futures', 'h5py'],
  'openmpi': ['polling', 'h5py'],
}
foreach abi, cases : python_cases
  foreach case : cases
    interop_tests += [[f'Python for @abi@, @case@', abi, 'python.sh', [f'python-@abi@', case]]]
  endforeach
endforeach

foreach entry : interop_tests
  if entry[1] in get_option('abis')
    test(entry[0], find_program(entry[2]), args: entry[3],
      suite: 'interop', env: test_environment, depends: stage, timeout: 300)
  endif
endforeach
