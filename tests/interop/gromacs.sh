#!/usr/bin/env bash
# Debian's gmx_mpi simulates a box of water on three ranks, one of them for the long-range forces,
# and ends with the energy that the build without MPI reaches.
# shellcheck source=tests/interop/common.sh
source "$(dirname "$0")/common.sh"
need_program gmx_mpi

prepare() { gmx -quiet "$@" >prepared 2>&1 || fail "gmx $1 failed: $(tail prepared)"; }

# energy_in LOG: the total energy after the last step.
energy_in() {
  sed '/A V E R A G E S/,$d' "$1" | awk '
    column { energy = substr($0, column, 15); column = 0 }
    /Total Energy/ { column = index($0, "   Total Energy") }
    END { print energy + 0 }'
}

printf '#include "oplsaa.ff/%s.itp"\n' forcefield spce >water.top
printf '[ system ]\nWater\n[ molecules ]\n' >>water.top
cat >water.mdp <<'END'
nsteps = 20
dt = 0.002
coulombtype = PME
rcoulomb = 0.8
rvdw = 0.8
gen-vel = yes
gen-seed = 1
END
# Twice the side of the stock box, so that no molecules overlap at the edges.
prepare solvate -cs spc216.gro -box 3.72412 3.72412 3.72412 -o water.gro -p water.top
prepare grompp -f water.mdp -c water.gro -p water.top -o water.tpr -maxwarn 1
prepare mdrun -s water.tpr -nt 1 -notunepme -deffnm alone

run 3 gmx_mpi -quiet mdrun -s water.tpr -npme 1 -notunepme -pin off -deffnm parallel
expect_output 'Using 3 MPI processes'
[[ $(energy_in alone.log) == -* ]] || fail "no energy was found in: $(tail -n 60 alone.log)"
expect_close "the total energy" "$(energy_in parallel.log)" "$(energy_in alone.log)" 1e-4
