# shellcheck shell=bash
# Sourced by each script: installs packages and builds presets, wherever the script is called from.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# Prints the comment at the top of the script, and exits, if the argument asks for help.
help_if_asked() {
    [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
    sed -n '/^# shellcheck/q; 2,/^[^#]/s/^# \{0,1\}//p' "$0"
    exit 0
}

# The Debian packages of a group. In `package=command`, having the command is as good as the package.
packages_of() {
    case $1 in
        build) echo "g++=${CXX:-c++} cmake=cmake ninja-build=ninja pkg-config=pkg-config" ;;
        programs) echo libcli11-dev ;;
        save) echo rapidjson-dev libfast-float-dev libxxhash-dev ;;
        net) echo libmbedtls-dev ;;
        mpi) echo libopenmpi-dev openmpi-bin=mpirun ;;
        pictures) echo libstb-dev ;;
        window) echo libsdl2-dev libsdl2-image-dev libimgui-dev libstb-dev ;;
        tests)
            echo libgtest-dev libgmock-dev librapidcheck-dev libbox2d-dev libtbb-dev libglm-dev locales
            echo git=git make=make python3=python3 xvfb=Xvfb xauth=xauth xdotool=xdotool graphviz=dot gdb=gdb
            ;;
        reference) echo doxygen=doxygen ;;
        bench) echo libbenchmark-dev libbox2d-dev libcereal-dev ;;
        chart) echo python3-matplotlib ;;
        libclang) echo python3-clang-19 ;;
        format) echo clang-format-19=clang-format-19 git=git ;;
        python) echo python3=python3 git=git ;;
        certificates) echo ca-certificates ;;
        venv) echo python3=python3 python3-venv python3-dev ;;
        scripts) echo shellcheck=shellcheck git=git ;;
        sanitizers) echo clang-19=clang++-19 libclang-rt-19-dev mold=mold ;;
        clang) echo clang-19=clang++-19 ;;
        googletest) echo googletest libglm-dev locales ;;
        libc++) echo clang-19=clang++-19 libc++-19-dev libc++abi-19-dev ;;
        arm) echo g++-aarch64-linux-gnu qemu-user=qemu-aarch64 ;;
        windows) echo g++-mingw-w64-x86-64-posix wine wine64 ;;
        *) fail "there is no group of packages called '$1'" ;;
    esac
}

has() {
    command -v "$1" >/dev/null
}

is_installed() {
    if [[ $1 == *=* ]] && has "${1#*=}"; then return 0; fi
    has dpkg-query && [[ $(dpkg-query -W -f '${db:Status-Status}' "${1%%=*}" 2>/dev/null) == installed* ]]
}

# need GROUP...: names the packages that are missing, and installs them where there is apt-get.
need() {
    local group entries entry missing=() as_root=()
    for group in "$@"; do
        entries=$(packages_of "$group")
        for entry in $entries; do
            is_installed "$entry" || [[ " ${missing[*]:-} " == *" ${entry%%=*} "* ]] || missing+=("${entry%%=*}")
        done
    done
    ((${#missing[@]})) || return 0

    if ! has apt-get || [[ ${WEFT_INSTALL_PACKAGES:-1} == 0 ]]; then
        echo "Install what Debian calls these packages, unless you have them: ${missing[*]}" >&2
        echo "Going on with what is there." >&2
        return 0
    fi
    echo "Installing missing packages: ${missing[*]}" >&2
    local by_hand="As root, run: apt-get install ${missing[*]}"
    if [[ $(id -u) != 0 ]]; then
        has sudo || fail "there is no sudo to install them with. $by_hand"
        as_root=(sudo)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    # One broken source fails the update, and need not stop the installation.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        fail "could not install them. $by_hand (or set WEFT_INSTALL_PACKAGES=0 to go on without)"
}

# configure PRESET [CMAKE ARGUMENT...]: prepares build/PRESET, and shows only what was skipped or went wrong.
configure() {
    has cmake || fail "CMake 3.22 or newer is needed"
    local output
    if ! output=$(cd "$root" && cmake --preset "$@" 2>&1); then
        echo "$output" >&2
        fail "CMake could not configure the preset '$1'"
    fi
    grep 'Weft: ' <<<"$output" >&2 || true
}

# build PRESET [TARGET...]: progress goes to stderr, which leaves stdout to the program that runs next.
build() {
    (cd "$root" && cmake --build --preset "$1" --parallel "$jobs" ${2:+--target "${@:2}"} >&2)
}

# run_tests PRESET [CTEST ARGUMENT...]
run_tests() {
    (cd "$root" && ctest --parallel "$jobs" --preset "$@")
}

# conda_forge create|install PREFIX PACKAGE...: has micromamba put them there, from that channel alone.
conda_forge() {
    need certificates
    local output
    # Its own quiet mode would hide errors too.
    output=$(micromamba "$1" -y -p "$2" --override-channels -c conda-forge "${@:3}" 2>&1) && return 0
    tail -n 20 <<<"$output" >&2
    return 1
}

# need_from_conda PREFIX PACKAGE...: installs them there, unless that was done.
need_from_conda() {
    [[ ! -f $1/conda-meta/history ]] || return 0
    if [[ ${WEFT_INSTALL_PACKAGES:-1} == 0 ]] || ! has micromamba; then
        fail "install these from conda-forge in $1, or let micromamba do it: ${*:2}"
    fi
    echo "Installing from conda-forge into $1: ${*:2}" >&2
    conda_forge create "$1" "${@:2}"
}

# EnTT, which Debian 12 lacks, is one of the benchmark's peers. Fetches it unless EnTT_ROOT names a copy.
# If that fails, CMake may still find one; with WEFT_STRICT, as in CI, it refuses to go on without.
need_entt() {
    local peers=$root/build/peers
    if [[ ! ${EnTT_ROOT:-} && ! -d $peers/include/entt && ${WEFT_INSTALL_PACKAGES:-1} != 0 ]]; then
        echo "Installing EnTT from conda-forge into build/peers" >&2
        if ! has micromamba || ! conda_forge create "$peers" --no-deps entt=3.16; then
            echo "EnTT could not be installed, which takes micromamba and access to conda-forge." >&2
            echo "Install micromamba, or install EnTT 3.16 yourself and set EnTT_ROOT to its prefix." >&2
        fi
    fi
    export EnTT_ROOT=${EnTT_ROOT:-$peers}
}

# Tracy's client, which Debian 12 lacks too, is for one example. Fetches it unless Tracy_ROOT names a copy.
need_tracy() {
    local tracy=$root/build/tracy
    if [[ ! ${Tracy_ROOT:-} && ! -d $tracy/include/tracy && ${WEFT_INSTALL_PACKAGES:-1} != 0 ]] && has micromamba; then
        echo "Installing Tracy's client from conda-forge into build/tracy" >&2
        conda_forge create "$tracy" tracy-profiler-client=0.13
    fi
    export Tracy_ROOT=${Tracy_ROOT:-$tracy}
}

# From version 22 on, clang-tidy passes over system headers, and so is much faster. Debian 12 has none so new.
clang_tidy=$root/build/clang-tidy/bin/clang-tidy
need_clang_tidy() {
    # The second package has the compiler's own headers, and the third would otherwise bring another LLVM.
    need_from_conda "${clang_tidy%/bin/*}" clang-tools=22 clang-22 libclang13=22
}

python_environment=${WEFT_PYTHON_ENVIRONMENT:-$root/build/python}
# The CMake arguments that add the Python package to a build.
with_python=(-DWEFT_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$python_environment/bin/python")

# install_python_packages PACKAGE...: adds to the environment, by the means that made it.
install_python_packages() {
    if [[ -d $python_environment/conda-meta ]]; then
        # On conda-forge, matplotlib itself would bring Qt.
        conda_forge install "$python_environment" "${@/#matplotlib/matplotlib-base}"
    else
        "$python_environment/bin/python" -m pip install -q "$@" >&2
    fi || fail "could not install these Python packages: $*"
}

# Makes the environment that builds, tests and lints the Python package, unless it is there and up to date.
need_python_environment() {
    local packages=(numpy numba 'nanobind==2.*' pygame matplotlib pandas pytest hypothesis 'mypy==1.20.*' 'ruff==0.16.*')
    local record=$python_environment/weft-packages
    [[ -f $record && $(<"$record") == "${packages[*]}" ]] && return 0
    echo "Making a Python environment in $python_environment" >&2
    if [[ -x $python_environment/bin/python ]]; then
        :
    elif has micromamba; then
        conda_forge create "$python_environment" python=3.12
    else
        need venv
        python3 -m venv "$python_environment"
    fi || fail "could not make it. That takes micromamba, or Python 3.10 or later with venv."
    install_python_packages "${packages[@]}"
    echo "${packages[*]}" >"$record"
}

# list_compile_commands FOLDER: writes FOLDER/compile_commands.json, which names every file that CI compiles.
list_compile_commands() {
    need build programs save net mpi window tests bench python
    need_entt
    need_tracy
    need_python_environment
    configure lint -B "$1" "${with_python[@]}"
}

# python_with MODULE GROUP ARGUMENT...: runs a Python that has the module, which Debian's gets from the group.
python_with() {
    local python=python3
    if ! python3 -c "import $1" 2>/dev/null; then
        need "$2"
        python=/usr/bin/python3
    fi
    "$python" -B "${@:3}"
}
