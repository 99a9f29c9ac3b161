#!/usr/bin/env bash
# Which library a program loads. Small stand-ins that print their owner take the place of both
# Tagline's libraries and the other MPI's, in a prefix that has been moved.
# shellcheck disable=SC2016 source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"

libraries=(libmpi_abi.so.1 tagline/mpich/{libmpi.so.12,libmpich.so.12} tagline/openmpi/libmpi.so.40)
mkdir -p moved/bin moved/lib/tagline/{mpich,openmpi} other
cp "$STAGE/bin/mpiexec" moved/bin
cp "$STAGE/lib/tagline/audit.so" moved/lib/tagline
PATH=$scratch/moved/bin:$PATH

cc -fPIC -c -o ours.o -xc - <<<'const char* owner(void) { return "ours"; }'
cc -fPIC -c -o theirs.o -xc - <<<'const char* owner(void) { return "theirs"; }'
cc -c -o main.o -xc - <<<'int puts(const char*); const char* owner(void); int main() { puts(owner()); }'
for library in "${libraries[@]}"; do
  name=${library##*/}
  cc -shared -Wl,-soname,"$name" ours.o -o "moved/lib/$library"
  ln -s "$name" "moved/lib/${library%.*}"
  cc -shared -Wl,-soname,"$name" theirs.o -o "other/$name"
  cc main.o "other/$name" -Wl,--enable-new-dtags,-rpath,'$ORIGIN/other' -o "runpath-$name"
  cc main.o "other/$name" -Wl,--disable-new-dtags,-rpath,'$ORIGIN/other' -o "rpath-$name"
done

# A Fortran program may name only a Fortran library, which names the C one.
for pair in mpich/libmpifort.so.12:libmpi.so.12 mpich/libmpichfort.so.12:libmpich.so.12 \
  openmpi/libmpi_{mpifh,usempi_ignore_tkr,usempif08}.so.40:libmpi.so.40; do
  library=${pair%:*}
  name=${library#*/}
  for copy in "moved/lib/tagline/$library:ours.o" "other/$name:theirs.o"; do
    cc -shared -Wl,-soname,"$name",--no-as-needed "${copy#*:}" "other/${pair#*:}" -o "${copy%:*}"
  done
  cc main.o "other/$name" -Wl,--disable-new-dtags,-rpath,'$ORIGIN/other' -o "rpath-$name"
done

# It opens a library, and says whether a second name leads to the same one.
cc -o opener -xc - -ldl <<<'#include <dlfcn.h>
  int puts(const char*);
  int main(int count, char** names) {
    void* library = dlopen(names[1], RTLD_NOW);
    puts(library ? ((const char* (*)(void))dlsym(library, "owner"))() : dlerror());
    if (count > 2) puts(dlopen(names[2], RTLD_NOW) == library ? "same" : "another");
  }'

test_every_abi_is_replaced_directly_and_behind_a_script() {
  local program
  for program in "$scratch"/{runpath,rpath}-*; do
    run 0 mpiexec "$program" : sh -c "$program" && expect_lines ours ours
    LD_LIBRARY_PATH=$scratch/other run 0 mpiexec "$program" : sh -c "$program"
    expect_lines ours ours
    expect_equal "$(<err)" ""
    run 0 mpiexec --abi none "$program" && expect_lines theirs
    run 0 mpiexec --abi none sh -c "$program" && expect_lines theirs
  done
}

test_a_named_abi_is_not_audited() {
  run 0 mpiexec --abi openmpi sh -c '"$0"; echo "audit=$LD_AUDIT"' "$scratch/rpath-libmpi.so.40"
  expect_lines ours audit=
  run 2 mpiexec --abi mpich "$scratch/rpath-libmpi.so.40"
  expect_message "built for the openmpi ABI"
}

# The loader needs no section headers, so mpiexec must not. These offsets are e_shoff and e_shnum.
test_a_program_without_sections_shows_its_abi() {
  cp "$scratch/rpath-libmpi.so.40" bare
  dd if=/dev/zero of=bare bs=1 seek=40 count=8 conv=notrunc status=none
  dd if=/dev/zero of=bare bs=1 seek=60 count=4 conv=notrunc status=none
  run 2 mpiexec --abi mpich ./bare
  expect_message "built for the openmpi ABI"
}

test_valgrind_is_not_audited() {
  run 0 mpiexec sh -c 'echo "audit=$LD_AUDIT"' /usr/bin/valgrind && expect_lines audit=
}

test_an_inner_mpiexec_can_refuse() {
  run 0 mpiexec mpiexec --abi none "$scratch/runpath-libmpi.so.12" && expect_lines theirs
}

test_a_prefix_may_have_a_space() {
  cp -r "$scratch/moved" "a prefix"
  run 0 "a prefix/bin/mpiexec" "$scratch/rpath-libmpi.so.12" && expect_lines ours
}

test_a_missing_library_is_named() {
  cp -r "$scratch/moved" partial
  rm partial/lib/tagline/openmpi/libmpi.so.40
  run 1 partial/bin/mpiexec "$scratch/runpath-libmpi.so.40"
  expect_message "libmpi.so.40 is not installed"
}

test_a_library_that_is_opened_by_its_full_path_is_replaced() {
  local library
  ln -s "$scratch/other/libmpi.so.40" libmpi.so
  cp "$scratch/other/libmpi.so.12" libmpi-1a2b.so.12.4.0
  for library in "$PWD"/libmpi{.so,-1a2b.so.12.4.0} "$scratch"/other/*; do
    run 0 mpiexec "$scratch/opener" "$library" && expect_lines ours
  done
}

test_a_library_that_is_opened_by_any_name_is_replaced() {
  local name
  for name in libmpi.so{,.12,.12.1.8,.40,.40.30.4} libmpich.so libmpi_abi.so{,.1} libmpifort.so; do
    run 0 mpiexec "$scratch/opener" "$name" : env -u LD_LIBRARY_PATH "$scratch/opener" "$name" : \
      env "LD_LIBRARY_PATH=$scratch/other" "$scratch/opener" "$name"
    expect_lines ours ours ours
  done
}

test_a_name_without_a_version_keeps_its_abi() {
  local version
  for version in 12 40; do
    ln -sf "$scratch/other/libmpi.so.$version" libmpi.so
    LD_LIBRARY_PATH=$PWD run 0 mpiexec "$scratch/opener" libmpi.so "libmpi.so.$version"
    expect_lines ours same
    run 0 mpiexec "$scratch/opener" "libmpi.so.$version" libmpi.so && expect_lines ours same
  done
}

run_tests
