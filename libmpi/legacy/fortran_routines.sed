# Turns each function that has a Fortran binding into the name that Fortran compilers give it.
/MPI_T_|_(c|c2f|f2c|c2f08|f082c|toint|fromint),/d
s/^TAGLINE_FUNCTION\(\w+, (MPI_\w+),.*/FORTRAN_SYMBOL(\L\1\E_)/p
