#!/usr/bin/env bash
# Which UCX scripts/install builds on, with stand-ins for Meson, conda and the system's packages.
# shellcheck source=tests/launcher/common.sh
source "$(dirname "$0")/../launcher/common.sh"

# A checkout whose build folder exists, and a PATH with no package manager.
prepare() {
  mkdir -p bin checkout/{scripts,build-install}
  cp "$root"/scripts/{common.sh,install} checkout/scripts
  touch checkout/build-install/build.ninja
  ln -s "$(type -P true)" checkout/scripts/setup
  local tool
  for tool in bash cat dirname mkdir realpath rm; do ln -s "$(type -P $tool)" bin; done
  stand_in meson '[[ $1 != configure ]] || printf "%s\n" "$@" >options'
}
stand_in() { printf '#!/usr/bin/env bash\n%s\n' "$2" | install /dev/stdin "bin/$1"; }
working_conda() {
  stand_in "$1" '[[ $* == *"--override-channels -c conda-forge ucx="* ]] && mkdir -p "$5"'
}

# installs STATUS [OPTION...]
installs() {
  run "$1" env -i PATH="$PWD/bin" PKG_CONFIG_PATH="${path-}" checkout/scripts/install prefix "${@:2}"
}
expect_path() { expect_equal "$(grep pkg_config_path options)" "-Dpkg_config_path=$1"; }

test_any_conda_puts_ucx_into_the_prefix() {
  local tool
  prepare
  for tool in micromamba mamba conda; do
    working_conda $tool
    installs 0 && expect_path "$PWD/prefix/share/tagline/ucx/lib/pkgconfig"
    rm -r bin/$tool prefix
  done
}

test_without_conda_one_line_gives_the_cost() {
  prepare
  installs 0 && expect_path "" && expect_message "short messages take"
  installs 1 --ucx conda
  stand_in conda false
  installs 0 && expect_path ""
}

test_the_users_choice_wins() {
  prepare
  working_conda micromamba
  installs 0 --ucx system && expect_path "" && expect_equal "$(<err)" ""
  touch ucx.pc
  path=/nowhere:$PWD installs 0 && expect_path "/nowhere:$PWD"
  path=$PWD installs 0 --ucx=conda && expect_path "$PWD/prefix/share/tagline/ucx/lib/pkgconfig:$PWD"
  installs 2 --ucx newest
  installs 2 --ucx
}

run_tests
