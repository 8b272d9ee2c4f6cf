# shellcheck shell=bash
# What the scripts share. Source it; it does not change the working folder.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bobbin

# Clones in other folders then share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

die() {
  echo "$0: $*" >&2
  exit 2
}

# missing_packages GROUP...: prints those of packages.txt that this machine lacks.
missing_packages() {
  local boost="" group package command
  if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then boost=1.81; fi
  if grep -qsx 'VERSION_CODENAME=noble' /etc/os-release; then boost=1.83; fi
  while read -r group package command; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    package=${package/\{boost\}/$boost}
    if [[ -n $command ]] && command -v "$command" >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done <"$root/scripts/packages.txt"
}

# apt_get ARGUMENT...: as root.
apt_get() {
  local sudo=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; ask an administrator to run: apt-get $*"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 "$@" >&2
}

# One unreachable source fails the update, though the others may have all that is needed.
update_package_lists() {
  (apt_get update) || true
}

# require GROUP...: installs what is missing of those groups.
require() {
  local missing
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. If a step fails, install the like of scripts/packages.txt." >&2
    return
  fi
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  update_package_lists
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# use_python NAME REQUIREMENT...: puts a Python environment with these packages first on the PATH.
use_python() {
  local venv=$cache/$1
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  "$venv/bin/pip" install -q --disable-pip-version-check "${@:2}"
  PATH=$venv/bin:$PATH
}

# use_thrift_stubs FOLDER: generates Python's stubs there, and sets `python` to an interpreter that can import them.
# shellcheck disable=SC2034
use_thrift_stubs() {
  python=python3
  if ! python3 -c 'import thrift.protocol.TBinaryProtocol' 2>/dev/null || ! command -v thrift >/dev/null; then
    require thrift
    # Debian's python3-thrift is only for Debian's Python, which need not be the first on PATH.
    if [[ -x /usr/bin/python3 ]]; then python=/usr/bin/python3; fi
  fi
  thrift --gen py -out "$1" "$root/rm/thrift/bobbin.thrift"
  export PYTHONPATH=$1${PYTHONPATH:+:$PYTHONPATH}
}

# configure FOLDER CMAKE_OPTION...
configure() {
  cmake -S "$root" -B "$root/$1" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" \
    "${@:2}" >&2
}

# compile FOLDER [TARGET...]
compile() {
  ninja -C "$root/$1" -j "$(nproc)" "${@:2}" >&2
}

# Builds the tests in build/, around the same optimised libraries as scripts/build.
build_tests() {
  require build test
  configure build -DCMAKE_BUILD_TYPE=Release -DBOBBIN_TESTS=ON
  compile build "$@"
}

# go_for_bench ARGUMENT...: runs Go in the benchmark's folder.
go_for_bench() {
  require bench
  CGO_ENABLED=0 GOWORK=off go -C "$root/tests/bench" "$@"
}

build_bench() {
  mkdir -p "$root/build"
  go_for_bench build -buildvcs=false -o "$root/build/bench" .
}

# run_parts PREFIX PART...: calls the function PREFIX_PART for each, even after a failure, and counts them.
# Call it last and outside any condition, where Bash would switch `set -e` off for the parts.
run_parts() {
  local prefix=$1 part failed=() started status
  shift
  for part; do
    declare -F "${prefix}_$part" >/dev/null ||
      die "no part '$part'; choose from: $(compgen -A function "${prefix}_" | sed "s/^${prefix}_//" | xargs)"
  done
  set +e
  for part; do
    echo "== $prefix $part"
    started=$SECONDS
    (
      set -e
      "${prefix}_$part"
    )
    status=$?
    ((status == 0)) || failed+=("$part")
    echo "== $prefix $part ended with status $status after $((SECONDS - started)) s"
  done
  set -e
  ((${#failed[@]} == 0)) || echo "Failed: ${failed[*]}"
  echo "$(($# - ${#failed[@]})) passed, ${#failed[@]} failed"
  ((${#failed[@]} == 0))
}
