# Sourced by the other scripts.

# What the program loads at run time, on X11 and on Wayland.
runtime_packages=(
    libegl1 libgl1 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
    libwayland-client0 libwayland-egl1
)

# Installs those of the Debian packages named that are missing. Elsewhere it only names them.
ensure_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. You need what they call: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Puts on PATH a Python with an independent TUIO sender, and an independent writer of pictures.
ensure_python() {
    local python=${CARGO_TARGET_DIR:-$PWD/target}/python
    if ! "$python/bin/python3" -c 'import pythontuio, PIL.AvifImagePlugin' 2>/dev/null; then
        python3 -m venv --clear "$python"
        "$python/bin/pip" install --quiet python-tuio==0.0.9 python-osc 'pillow>=11.3'
    fi
    export PATH=$python/bin:$PATH
}
