#!/usr/bin/env bash
# Debian's NWChem for MPICH, whose Fortran and C share communicators, finds the energy of a water
# molecule that it finds on MPICH.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
need_program nwchem.mpich

cat >water.nw <<'END'
start water
geometry
  O 0  0     -0.066
  H 0 -0.757  0.521
  H 0  0.757  0.521
end
basis
  * library 6-31g
end
task mp2 energy
END
energy() { awk '/Total MP2 energy/ { print $NF; exit }' "$1"; }

# On two ranks of MPICH 4.0.2 it does not converge.
on_own_mpi mpich 1 nwchem.mpich water.nw
rm water.{db,movecs}
run 2 nwchem.mpich water.nw
expect_output '^ *nproc += +2$'
expect_close "the energy" "$(energy output)" "$(energy reference)" 1e-10
echo "energy $(energy output), and $(energy reference) on MPICH"
