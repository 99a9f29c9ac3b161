# shellcheck shell=bash
# Shared by the scripts here, by .ci/run and by the tests that are written in shell.

# The top of the checkout.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Where scripts/setup puts the conda-forge environment NAME. It lies outside the checkout, so that
# every checkout shares it.
conda_prefix() { echo "${XDG_CACHE_HOME:-$HOME/.cache}/tagline/$1"; }

# Whether scripts/setup finished installing the environment NAME.
conda_is_installed() { [[ -f $(conda_prefix "$1")/.installed ]]; }

say() { echo "scripts/${0##*/}: $*" >&2; }

# install_environment PREFIX SPEC...: from conda-forge alone. It fails silently if there is no tool
# for that. The marker holds the specification and is written last, so an environment that is half
# made or out of date is made again.
install_environment() {
  local prefix=$1 tool
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
  # Where they are shell functions, only the variables lead to the programs.
  for tool in micromamba mamba "${MAMBA_EXE-}" conda "${CONDA_EXE-}"; do
    tool=$(type -P "$tool") || continue
    say "installing conda-forge's $* in $prefix"
    rm -rf "$prefix"
    "$tool" create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" >&2 &&
      echo "$*" >"$prefix/.installed"
    return
  done
  return 1
}

current_ucx=ucx=1.22
ucx_choice=''

# take_ucx_option ARGUMENT...: sets $ucx_choice from --ucx, and leaves the rest in $arguments.
take_ucx_option() {
  arguments=()
  while (($#)); do
    case $1 in
      --ucx) ucx_choice=${2:-nothing} && shift $(($# > 1)) ;;
      --ucx=*) ucx_choice=${1#*=} ;;
      *) arguments+=("$1") ;;
    esac
    shift
  done
  [[ $ucx_choice =~ ^(conda|system|)$ ]] || { say "--ucx takes conda or system, not '$ucx_choice'" && exit 2; }
}

# choose_ucx PREFIX: sets $ucx_path to the PKG_CONFIG_PATH to build with. Unless the user chose
# another UCX, that leads to conda-forge's, which is installed in PREFIX if it can be.
choose_ucx() {
  local folders folder
  ucx_path=${PKG_CONFIG_PATH-}
  [[ $ucx_choice != system ]] || return 0
  IFS=: read -ra folders <<<"$ucx_path"
  for folder in "${folders[@]}"; do
    [[ $ucx_choice == conda || ! -f $folder/ucx.pc ]] || return 0
  done
  if install_environment "$1" "$current_ucx"; then
    ucx_path=$1/lib/pkgconfig${ucx_path:+:$ucx_path}
  elif [[ $ucx_choice == conda ]]; then
    say "could not install conda-forge's $current_ucx, which takes micromamba, mamba or conda"
    exit 1
  else
    say "using the system's UCX, on which short messages take about a tenth longer than on" \
      "conda-forge's; installing that takes micromamba, mamba or conda"
  fi
}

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

# build_and_install FOLDER [OPTION...]: on the UCX that choose_ucx chose.
build_and_install() {
  PKG_CONFIG_PATH=$ucx_path "$root/scripts/setup" build
  configure "$1" -Dpkg_config_path="$ucx_path" -Dtests=disabled "${@:2}"
  meson install -C "$1" --quiet
}

# Installs what building needs, and then the standard ABI and the launcher inside the checkout.
demo_prefix=$root/build-demo/install
install_for_demo() {
  choose_ucx "$(conda_prefix ucx122)"
  build_and_install "$root/build-demo" --prefix "$demo_prefix" -Dabis=standard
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
