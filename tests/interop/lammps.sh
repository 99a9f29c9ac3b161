#!/usr/bin/env bash
# Debian's LAMMPS melts a crystal on four ranks, and ends with the energy that it reaches on its own
# MPI library. It also writes and reads a restart file through MPI-IO.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
need_program lmp

cat >melt.in <<'END'
units lj
lattice fcc 0.8442
region box block 0 8 0 8 0 8
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 3.0 87287 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
fix 1 all nve
run 50
write_restart melt.mpiio
clear
read_restart melt.mpiio
fix 1 all nve
run 50
print "result $(atoms) $(pe:%.12f)"
END

timeout 100 lmp -in melt.in >reference || fail "lmp does not run by itself: $(tail reference)"
read -r _ atoms energy < <(grep '^result ' reference)

run 4 lmp -in melt.in
expect_output 'on 4 procs for 50 steps'
expect_output "^result $atoms "
expect_close "the potential energy" "$(awk '/^result / { print $3 }' output)" "$energy" 1e-8
