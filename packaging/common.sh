# shellcheck shell=bash
# What `.ci/run` and `packaging/release` share. They set `root` to the checkout, and `scratch` to a temporary folder.

fail() {
    echo "$0: $*" >&2
    exit 1
}

# The lock lets steps that run side by side take turns.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    flock "$scratch/apt-lock" "${as_root[@]}" apt-get update -qq
    flock "$scratch/apt-lock" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_venv() {
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
}

# Runs the main job with a command, in a new folder. The first argument is the kernel that it must choose, or empty for any.
try_command() (
    local kernel=$1 status=0
    shift
    cd "$(mktemp -d "$scratch/try.XXXXXX")"
    cp "$root/data/sample.csv" .
    "$@" --unique --duplicates --match equivalent sample.csv >out 2>err || status=$?
    cat err
    ((status == 1)) || fail "$*: the exit status is $status, not 1"
    grep '^20 records: 17 valid, 3 invalid' out
    grep -q "$kernel kernel" err

    # These two formats run the C code of zstd, and the largest dependency.
    local file
    for file in pairs.csv.zst pairs.parquet; do
        "$@" generate -n 1000 --pairs | "$@" export -q -o "$file"
        "$@" -q -o out.txt "$file"
        grep '^1,000 records' out.txt
    done
)

# The wheel must run with the newest NumPy and nothing else.
try_wheel() {
    need_venv
    python3 -m venv --clear "$scratch/environment"
    "$scratch/environment/bin/pip" install -q --no-compile "$1"
    try_command '' "$scratch/environment/bin/sudoku-check"
    (cd "$scratch" && environment/bin/python -c 'import sudoku_check as sc; assert sc.is_valid("1234341221434321")')
}
