# What follows from functions.def is made when the build is configured, so that no target has to wait
# for it. Meson configures again when a file that a command names has changed.
generate_c = [find_program('python3'), '-B', files('generate_c.py', '../functions.def')]

configure_file(input: 'function_table.py', output: 'function_constants.hpp', capture: true,
  command: [generate_c, 'constants'])
