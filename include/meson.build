prototypes = configure_file(output: 'mpi-functions.h', capture: true,
  command: [generate_c, 'prototypes', files('mpi-functions.h.in')])
public_headers = [files('mpi.h', 'mpi-ext.h'), prototypes]
public_include = include_directories('.')
install_headers(public_headers)
