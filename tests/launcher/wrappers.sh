#!/usr/bin/env bash
# The compiler wrappers and pkg-config files, alone and under build systems, in a moved prefix.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/common.sh"
need_program cmake

prefix=$(realpath .)/moved
mkdir "$prefix"
cp -rL "$STAGE"/{bin,include,lib} "$prefix"
PATH=$prefix/bin:$PATH
unset {TAGLINE,MPICH,OMPI}_{CC,CXX} MPICC MPICXX LD_LIBRARY_PATH
cp "$root/tests/launcher/client.c" client.c
cp "$root/tests/launcher/client.c" client.cpp

expect_to_use_the_prefix() {
  local program
  for program; do
    expect_equal "$(realpath "$(ldd "$program" | awk '/libmpi/ { print $3 }')")" \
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

run_tests
