#!/usr/bin/env bash
# Prove the .deb and the archive in dist/ on a minimal Debian that has no Python, as an ordinary user.
# Run it as root after `bootstrap.py package`. Needs debootstrap, xvfb and xauth.
set -euo pipefail
script=$(realpath "$0")
cd "$(dirname "$script")/../.."
root=$PWD/build/linux/debian-root

if [[ ${1:-} != --inside ]]; then
    rm -rf "$root"
    mkdir -p "$root"
    # Mounts in a namespace of their own vanish with the script, however it ends.
    exec unshare --mount xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" bash "$script" --inside
fi

fail() { echo "FAILED: $*" >&2; exit 1; }
as_root() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive "$@"; }
as_pupil() {
    chroot --userspec=pupil:pupil "$root" env -i --chdir="$folder" PATH=/usr/bin:/bin HOME=/home/pupil \
        LANG=C.UTF-8 DISPLAY="$DISPLAY" XAUTHORITY=/tmp/xauthority "$@"
}
exercise() {
    as_pupil "$1" --self-test
    as_pupil "$1" predict jogging | grep -q '[0-9]' || fail "predict printed no number"
    as_pupil env -u DISPLAY "$1" export jogging "/tmp/jogging é.png"
    [[ -s "$root/tmp/jogging é.png" ]] || fail "export without a display wrote nothing"
    rm "$root/tmp/jogging é.png"
}

version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' playground/version.py)
deb=dist/network-playground-$version-linux-$(dpkg --print-architecture).deb
archive=dist/network-playground-$version-linux-$(uname -m).tar.xz
[[ -f $deb && -f $archive ]] || fail "run python3 packaging/bootstrap.py package first"

echo "== A minimal Debian"
debootstrap --variant=minbase bookworm "$root" >"$root.log"
mount -t proc proc "$root/proc"
as_root useradd --create-home pupil
install -m 644 "$XAUTHORITY" "$root/tmp/xauthority"
mkdir -p "$root/tmp/.X11-unix"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
folder="/srv/Salle d'école – année 3"
mkdir -p "$root$folder"

echo "== The .deb, with only the dependencies that it names"
cp "$deb" "$root/tmp/app.deb"
as_root apt-get install --yes --no-install-recommends /tmp/app.deb >>"$root.log" 2>&1
compgen -G "$root/usr/bin/python*" >/dev/null && fail "Python was installed"
as_pupil touch written 2>/dev/null && fail "the folder is not read-only"
exercise network-playground

echo "== The menu entry and the file association"
as_root apt-get install --yes --no-install-recommends shared-mime-info desktop-file-utils >>"$root.log" 2>&1
as_root desktop-file-validate /usr/share/applications/network-playground.desktop
grep -q 'application/x-network-playground:\*\.playground$' "$root/usr/share/mime/globs2" || fail "no file type"
grep -q '^application/x-network-playground=network-playground.desktop' \
    "$root/usr/share/applications/mimeinfo.cache" || fail "the file type does not open the app"

echo "== Removing the .deb"
as_root apt-get purge --yes network-playground >>"$root.log" 2>&1
left=$(find "$root/usr" -name '*network-playground*')
[[ -z $left ]] || fail "left behind: $left"

echo "== The archive, in a read-only folder with spaces and accents"
tar -xf "$archive" -C "$root$folder"
exercise "$folder/network-playground/network-playground"

echo "The Linux packages work."
