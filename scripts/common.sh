# shellcheck shell=bash
# Shared by the scripts here, by .ci/run and by the tests that are written in shell.

# The top of the checkout.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Where scripts/setup puts the conda-forge environment NAME. It lies outside the checkout, so that
# every checkout shares it.
conda_prefix() { echo "${XDG_CACHE_HOME:-$HOME/.cache}/tagline/$1"; }

# Whether scripts/setup finished installing the environment NAME.
conda_is_installed() { [[ -f $(conda_prefix "$1")/.installed ]]; }

# configure FOLDER [OPTION...]: makes a build folder, or applies the options to one that exists.
configure() {
  local folder=$1
  shift
  if [[ ! -f $folder/build.ninja ]]; then
    meson setup "$folder" "$root" "$@"
  elif (($#)); then
    meson configure "$folder" "$@"
  fi
}

# Installs what building needs, and then the standard ABI and the launcher inside the checkout.
demo_prefix=$root/build-demo/install
install_for_demo() {
  "$root/scripts/setup" build
  configure "$root/build-demo" --prefix "$demo_prefix" -Dabis=standard -Dtests=disabled
  meson install -C "$root/build-demo" --quiet
}

# build_and_test FOLDER [ARGUMENT of meson test...]
build_and_test() {
  local folder=$1
  shift
  # Most tests start several ranks, so more tests at once would only fight for the cores.
  local at_once=$(($(nproc) >= 4 ? 2 : 1))
  meson compile -C "$folder" &&
    meson test -C "$folder" --num-processes "$at_once" --print-errorlogs "$@"
}
