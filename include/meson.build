prototypes = configure_file(output: 'mpi-functions.h', capture: true,
  command: [generate_c, 'prototypes', files('mpi-functions.h.in')])
common_headers = [files('mpi-ext.h', 'mpi-type-tags.h'), prototypes]
abi_headers = {
  'standard': files('mpi.h'),
  'mpich': files('tagline/mpich/mpi.h'),
  'openmpi': files('tagline/openmpi/mpi.h', 'tagline/openmpi/mpi-objects.def'),
}
public_include = include_directories('.')

public_headers = common_headers
foreach abi : abis
  public_headers += abi_headers[abi]
  install_headers(abi_headers[abi], common_headers, subdir: abi_folders[abi])
endforeach
