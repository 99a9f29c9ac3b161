public_headers = files(
  'mpi.h',
  'mpi-ext.h',
  'mpi-functions.h',
)
install_headers(public_headers)
