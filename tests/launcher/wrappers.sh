#!/usr/bin/env bash
# The compiler wrappers and pkg-config files, alone and under build systems, in a moved prefix.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"
need_program cmake

prefix=$(realpath .)/moved
mkdir "$prefix"
cp -rL "$STAGE"/{bin,include,lib} "$prefix"
PATH=$prefix/bin:$PATH
unset {TAGLINE,MPICH,OMPI}_{CC,CXX,FC} TAGLINE_ABI MPICC MPICXX LD_LIBRARY_PATH
cp "$root/tests/launcher/client.c" client.c
cp "$root/tests/launcher/client.c" client.cpp

expect_to_use_the_prefix() {
  local program
  for program; do
    expect_equal "$(realpath "$(ldd "$program" | awk '/libmpi_abi/ { print $3 }')")" \
      "$prefix/lib/libmpi_abi.so.1"
    run 0 "$program" && expect_lines "0 of 1"
  done
}

test_flags_are_shown() {
  local compile="-I$prefix/include" link="-L$prefix/lib -Wl,-rpath,$prefix/lib -lmpi_abi"
  expect_equal "$(mpicc -show)" "cc $compile $link"
  expect_equal "$(mpic++ --showme -c 'a b.cpp')" "c++ $compile -c \"a b.cpp\""
  expect_equal "$(mpicc --showme:compile) $(mpicc -showme:link)" "$compile $link"
  expect_equal "$(mpicc -cc=clang -compile-info)" "clang $compile"
  expect_equal "$(TAGLINE_CXX='ccache g++' mpicxx -link-info)" "ccache g++ $compile $link"
}

test_bad_input_gets_one_line() {
  run 2 mpicc --showme:everything && expect_message "unknown option"
  TAGLINE_CC=no-such-compiler run 127 mpicc a.c && expect_message "cannot run no-such-compiler"
}

test_wrappers_compile_and_link() {
  run 0 mpicc -v
  mpicc -c ../client.c
  mpicc client.o -o c
  mpicxx ../client.cpp -o cxx
  expect_to_use_the_prefix ./c ./cxx
}

test_another_mpis_library_means_taglines() {
  mpicc ../client.c -Wl,--no-as-needed -lmpi -l mpich -lm -o c
  expect_to_use_the_prefix ./c
  expect_equal "$(ldd c | grep -c libmpi)" 1
  expect_equal "$(mpifort -compile-info -lmpi_mpifh -lmpifoo | cut -d ' ' -f 3-)" "-lmpifort_abi -lmpifoo"
}

test_the_other_abis_are_built_for_in_each_way() {
  local abi flags folder program
  run 2 mpicc --abi=intel a.c && expect_message "--abi takes standard, mpich or openmpi, not 'intel'"
  TAGLINE_ABI=intel run 2 mpicc a.c && expect_message "TAGLINE_ABI takes standard, mpich or openmpi"
  for abi in mpich openmpi; do
    folder=$prefix/lib/tagline/$abi
    if [[ ! -d $folder ]]; then
      run 1 mpicc --abi=$abi a.c && expect_message "is not installed; build the $abi ABI"
      continue
    fi
    # A folder of the user's that holds the other MPI does not get in the way.
    cc -shared -Wl,-soname,libmpi.so.0 -xc /dev/null -o libmpi.so
    TAGLINE_ABI=standard mpicc --abi=$abi ../client.c -L. -lmpi -o option
    TAGLINE_ABI=$abi mpicxx ../client.cpp -o setting
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs mpi-c-$abi)
    cc ../client.c "${flags[@]}" -o package
    for program in ./option ./setting ./package; do
      expect_equal "$(realpath "$(ldd $program | awk '/libmpi/ { print $3 }' | xargs dirname)")" "$folder"
      run 0 $program && expect_lines "0 of 1"
    done
  done
}

test_pkg_config_gives_the_flags() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs mpi-c mpi-cxx)
  cc ../client.c "${flags[@]}" -o c
  expect_to_use_the_prefix ./c
}

test_cmake_finds_it() {
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(client C CXX)
find_package(MPI 5.0 REQUIRED)
add_executable(c ../client.c)
add_executable(cxx ../client.cpp)
target_link_libraries(c MPI::MPI_C)
target_link_libraries(cxx MPI::MPI_CXX)
END
  run 0 cmake -G Ninja -B build
  run 0 ninja -C build
  expect_to_use_the_prefix build/c build/cxx
}

test_meson_finds_it() {
  cp ../client.* .
  cat >meson.build <<'END'
project('client', 'c', 'cpp')
foreach language : ['c', 'cpp']
  executable(language, 'client.' + language,
    dependencies: dependency('mpi', language: language, method: 'config-tool'))
endforeach
END
  run 0 meson setup build
  run 0 ninja -C build
  expect_to_use_the_prefix build/c build/cpp
}

test_fortran_is_built_in_each_way() {
  local flags program
  [[ -x $prefix/bin/mpifort ]] || { skip_case "Tagline was built without gfortran" && return; }
  expect_equal "$(mpif90 -fc=f95 -show)" \
    "f95 -I$prefix/include -L$prefix/lib -Wl,-rpath,$prefix/lib -lmpifort_abi -lmpi_abi"
  cat >client.f <<'END'
      include 'mpif.h'
      call MPI_Init(ierror)
      call MPI_Comm_size(MPI_COMM_WORLD, n, ierror)
      print '(a, i0)', '0 of ', n
      call MPI_Finalize(ierror)
      end
END
  sed "s/include.*/use mpi_f08/; s/call MPI_Comm_size/if (MPI_SUM \/= MPI_MAX) &/" client.f >client.f90
  mpif77 client.f -o fixed
  read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs mpi-fort)
  gfortran client.f90 "${flags[@]}" -o free
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(client Fortran)
find_package(MPI 5.0 REQUIRED COMPONENTS Fortran)
if(NOT (MPI_Fortran_HAVE_F77_HEADER AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE))
  message(FATAL_ERROR "an interface is missing")
endif()
add_executable(client client.f90)
target_link_libraries(client MPI::MPI_Fortran)
END
  run 0 cmake -G Ninja -B build
  run 0 ninja -C build
  expect_to_use_the_prefix ./fixed ./free build/client
}

run_tests
