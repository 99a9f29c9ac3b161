# What follows from functions.def is made when the build is configured, so that no target has to wait
# for it. Meson configures again when a file that a command names has changed.
generate_c = [find_program('python3'), '-B', files('generate_c.py', '../functions.def')]

configure_file(input: 'function_table.py', output: 'function_constants.hpp', capture: true,
  command: [generate_c, 'constants'])

generate_fortran = [find_program('python3'), '-B', files('generate_fortran.py', '../functions.def')]
build_modules = [find_program('python3'), '-B', files('build_modules.py', '../functions.def')]
fortran_generators = files('fortran_aliases.py', 'fortran_constants.py', 'fortran_forms.py',
  'fortran_interfaces.py', 'fortran_routines.py', 'function_table.py', 'generate_c.py')
