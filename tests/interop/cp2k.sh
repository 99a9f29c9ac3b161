#!/usr/bin/env bash
# Debian's CP2K moves a water molecule by density functional theory, and ends with the energy that
# it reaches on Open MPI. It also writes the density through MPI-IO.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
export TAGLINE_CHECK_IGNORE=cp2k,BI_ # docs/checking.md says why
need_program cp2k.psmp

cat >water.inp <<'END'
&GLOBAL
  PROJECT water
  RUN_TYPE MD
  PRINT_LEVEL LOW
&END
&MOTION
  &MD
    STEPS 1
    TEMPERATURE 300
  &END
&END
&FORCE_EVAL
  &DFT
    BASIS_SET_FILE_NAME BASIS_SET
    POTENTIAL_FILE_NAME POTENTIAL
    &MGRID
      CUTOFF 100
    &END
    &SCF
      EPS_SCF 1e-6
      &OT
      &END
    &END
    &XC
      &XC_FUNCTIONAL PADE
      &END
    &END
    &PRINT
      &E_DENSITY_CUBE
      &END
    &END
  &END
  &SUBSYS
    &CELL
      ABC 5 5 5
    &END
    &COORD
      O 0  0     -0.066
      H 0 -0.757  0.521
      H 0  0.757  0.521
    &END
    &KIND H
      BASIS_SET DZVP-GTH-PADE
      POTENTIAL GTH-PADE-q1
    &END
    &KIND O
      BASIS_SET DZVP-GTH-PADE
      POTENTIAL GTH-PADE-q6
    &END
  &END
&END
END
export CP2K_DATA_DIR=/usr/share/cp2k
energy() { awk '/ENERGY\| Total/ { last = $NF } END { print last }' "$1"; }
electrons() { awk 'NR > 9 { for (i = 1; i <= NF; ++i) sum += $i } END { print sum }' water-*_1.cube; }

on_own_mpi openmpi 2 cp2k.psmp -i water.inp
their_electrons=$(electrons)
rm water-*

run 2 cp2k.psmp -i water.inp
expect_output 'Total number of message passing processes +2$'
expect_close "the energy" "$(energy output)" "$(energy reference)" 1e-10
expect_close "the sum of the density" "$(electrons)" "$their_electrons" 1e-5
echo "energy $(energy output), and $(energy reference) on Open MPI"
