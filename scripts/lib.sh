# shellcheck shell=bash
# What the scripts share. Sourcing it turns on strict mode and moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkgconf libxxhash-dev libzstd-dev libcjson-dev libpopt-dev check
    libcivetweb-dev libb64-dev libenet-dev libtinygltf-dev libxml2-utils
    g++ libtinyobjloader-dev libpng-dev locales)
# shellcheck disable=SC2034 # for the scripts that source this one
SANITIZER_PACKAGES=(clang lld libclang-rt-dev libstdc++-12-dev llvm git)
# shellcheck disable=SC2034 # likewise. Without these the build leaves examples/arena out
GAME_PACKAGES=(libsdl2-dev)

fail() {
    echo "error: $*" >&2
    exit 1
}

heading() {
    printf '\n== %s\n' "$*"
}

job_count() {
    getconf _NPROCESSORS_ONLN
}

# install_packages PACKAGE...: installs those of these Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "note: there is no apt here, so nothing is installed. If a step fails, install your system's" \
            "equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "packages are missing; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One script at a time, as `update` does not wait for another.
    flock --close /var/lib/apt "${apt[@]}" update >&2
    flock --close /var/lib/apt "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
    install_packages "${BUILD_PACKAGES[@]}"
}

# configure_preset PRESET [CMAKE_OPTION...]
configure_preset() {
    cmake --log-level=WARNING --preset "$@" >/dev/null
}

# build_preset PRESET [TARGET...]: configures and builds in build/PRESET; everything if no target is named.
build_preset() {
    local preset=$1
    shift
    configure_preset "$preset"
    cmake --build --preset "$preset" --target "${@:-all}"
}

# host_lacks BACKEND
host_lacks() {
    case $1 in
    avx2) ! grep -qw avx2 /proc/cpuinfo ;;
    avx512) ! grep -qw avx512vl /proc/cpuinfo ;;
    *) false ;;
    esac
}

# A CMake option that leaves out the back end that is slowest to compile, unless this processor can run it.
avx512_if_it_runs() {
    echo "-DLOCKSTEP_AVX512=$(host_lacks avx512 && echo OFF || echo ON)"
}

# build_sanitized PRESET [TARGET...]: as build_preset, with only what can run here.
build_sanitized() {
    configure_preset "$1" "$(avx512_if_it_runs)" && build_preset "$@"
}

# test_preset PRESET [CTEST_OPTION...]
test_preset() {
    ctest --parallel "$(job_count)" --preset "$@"
}

# use_conda_forge PROGRAM PACKAGE...: unless the program is there already, installs the packages under build/conda, and
# adds them to the path.
use_conda_forge() {
    local prefix=$PWD/build/conda/$1
    PATH=$PATH:$prefix/bin
    [[ ! -d $prefix ]] && ! command -v "$1" >/dev/null || return 0
    command -v micromamba >/dev/null || fail "install $1, or micromamba to fetch it with"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${@:2}" || { rm -rf "$prefix" && return 1; }
}
