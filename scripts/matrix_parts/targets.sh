# shellcheck shell=bash disable=SC2034
# The targets of scripts/matrix, and how each is built. scripts/build-viewer shares the build of wasm-simd.

# The build that the others exchange files with.
REFERENCE=gcc-O2
TARGETS=(gcc-O0 gcc-O2 gcc-O3 clang-O0 clang-O2 clang-O3 i686 aarch64 armv7 riscv64 s390x windows wasm wasm-simd)
CONTROLS=(fused x87)
WORK=$PWD/build/matrix

native() {
    packages+=("$1") options+=("-DCMAKE_C_COMPILER=$1" -DCMAKE_EXE_LINKER_FLAGS=-static)
}

# cross TOOLCHAIN PACKAGE...
cross() {
    options+=(--toolchain "$PWD/cmake/toolchains/$1.cmake")
    packages+=("${@:2}") needs_sources=true
}

# describe_target TARGET: sets the variables of its first lines. Most cross builds use -O1, which compiles in half the
# time of -O2.
describe_target() {
    flags=-O1 backends=(scalar) threads=2 suffix="" packages=() options=() needs_sources=false
    refusal="" # for a control, what the self-check must say
    case $1 in
    gcc-O[023] | clang-O[023]) native "${1%-*}" && flags=-${1#*-} backends+=(sse2 avx2 avx512) ;;&
    *-O[03]) options+=("$(avx512_if_it_runs)") ;;& # no one takes these elsewhere
    *-O3) flags+=" -march=native" options+=(-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON) ;;&
    clang-O3) packages+=(lld llvm) options+=("-DCMAKE_EXE_LINKER_FLAGS=-static -fuse-ld=lld") ;;
    i686) cross i686 gcc-i686-linux-gnu libc6-dev-i386-cross && backends+=(sse2 avx2 avx512) ;;
    aarch64) cross aarch64 gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user && flags=-O2 backends+=(neon) ;;
    armv7) cross armv7 gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user ;;
    riscv64) cross riscv64 gcc-riscv64-linux-gnu libc6-dev-riscv64-cross qemu-user ;;
    s390x) cross s390x gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user ;;
    windows) cross windows gcc-mingw-w64-x86-64-win32 wine wine64 && suffix=.exe backends+=(sse2 avx2 avx512) ;;
    wasm*) cross wasm clang-19 lld-19 libclang-rt-19-dev-wasm32 wasi-libc && threads=1 suffix=.wasm ;;&
    wasm*) command -v node >/dev/null || packages+=(nodejs) ;;&
    wasm) options+=(-DLOCKSTEP_VECTOR_BACKENDS=OFF) ;;
    wasm-simd) flags=-O2 backends+=(simd128) ;;
    fused)
        native clang
        # Under qemu, so that the host need not have the instruction.
        packages+=(qemu-user) options+=("-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-x86_64;-cpu;max")
        options+=("-DCONTROL_FLAGS=-mfma -ffp-contract=on") refusal="multiplies and adds are fused"
        ;;&
    x87)
        cross i686 gcc-i686-linux-gnu libc6-dev-i386-cross
        # The sources would refuse to compile if the compiler owned up to it.
        options+=("-DCONTROL_FLAGS=-mfpmath=387 -msse -mno-sse2 -w -U__FLT_EVAL_METHOD__ -D__FLT_EVAL_METHOD__=0")
        refusal="kept in more than 32 bits"
        ;;&
    fused | x87) flags=-O0 options+=(-DLOCKSTEP_VECTOR_BACKENDS=OFF) ;;
    esac
}

# Until the script ends.
lock_builds() {
    mkdir -p "$WORK"
    exec 9>"$WORK/lock"
    flock --nonblock 9 || { echo "Waiting for another script that uses build/matrix" >&2 && flock 9; }
}

# Unpacks the distribution's zstd source. apt gets a state of its own, so the system is left as it is.
fetch_sources() (
    [[ ! -d $WORK/sources ]] || return 0
    echo "Fetching the source of zstd" >&2
    rm -rf "$WORK/apt"
    mkdir -p "$WORK"/apt/{lists/partial,sources/{zstd,xxhash}}
    cd "$WORK/apt" || exit
    # shellcheck source=/dev/null
    release=$(source /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' "Release: $release" \
        "Component: main" | sort --unique >sources.list
    apt=(apt-get -qq -o "APT::Sandbox::User=$(id -un)" -o "Dir::Etc::SourceList=$PWD/sources.list"
        -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" source --download-only --only-source "libzstd/$release"
    tar --extract --strip-components=1 --directory sources/zstd --file libzstd_*.orig.tar.*z
    cp /usr/include/xxhash.h sources/xxhash
    mv sources "$WORK"
    rm -rf "$WORK/apt"
)

# configure_target TARGET: in $WORK/builds/TARGET. It also describes the target.
configure_target() {
    describe_target "$1"
    local build=$WORK/builds/$1
    if $needs_sources; then
        options+=("-DFETCHCONTENT_SOURCE_DIR_LOCKSTEP_ZSTD=$WORK/sources/zstd"
            "-DFETCHCONTENT_SOURCE_DIR_LOCKSTEP_XXHASH=$WORK/sources/xxhash")
    fi
    cmake -S tests/matrix -B "$build" -G Ninja --no-warn-unused-cli -DCMAKE_BUILD_TYPE=None \
        "-DCMAKE_C_FLAGS=$flags -DNDEBUG -pipe" "${options[@]}" || { rm -rf "$build" && return 1; }
}

# build_target TARGET: leaves its verifier in $WORK/verifiers/TARGET.
build_target() {
    local build=$WORK/builds/$1 kept=$WORK/verifiers/$1
    rm -rf "$kept"
    configure_target "$1" || return
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" || return
    [[ -z $refusal ]] || return 0
    mkdir -p "$kept" && cp "$build/bin/lockstep-verify$suffix" "$kept" || return
    [[ $suffix != .wasm ]] || cp tools/verifier/run-wasi.mjs "$kept"
}
