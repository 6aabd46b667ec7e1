#!/usr/bin/env bash
# Rehearse the Windows build on Linux: build, install, self-test and uninstall under Wine 8.
# Needs micromamba, pip and Debian's wine wine64 nsis binutils-mingw-w64-x86-64 xvfb xauth unzip fonts-dejavu-core.
# It proves the recipe, the installer and paths. It cannot show the native window, so do not release its files.
set -euo pipefail
script=$(realpath "$0")
cd "$(dirname "$script")/../.."
[[ ${1:-} == --inside ]] || exec xvfb-run --auto-servernum bash "$script" --inside

work=$PWD/build/wine
mkdir -p "$work"
export LC_ALL=C.UTF-8 WINEPREFIX=$work/prefix WINEARCH=win64 WINEDEBUG=-all
# Wine's own C runtime lacks functions that numpy calls, and its debugger would wait for a click.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d;winemenubuilder.exe=d;mscoree=;mshtml="
python_version=$(<.python-version)
# Wine hides QT_ variables, but passes these on without their prefix. Qt's native window aborts under Wine 8.
export WINEQT_QPA_PLATFORM=offscreen WINEQT_QPA_FONTDIR=Z:/usr/share/fonts/truetype/dejavu
trap 'wineserver -k || true' EXIT

fail() { echo "FAILED: $*" >&2; exit 1; }
# Through pipes, because Python under Wine cannot start with a Unix file or terminal as its streams.
run() { : | wine "$@" 2> >(cat >&2) | cat; }
run_and_wait() { run "$@" && wineserver -w; }
registry() { run reg query "$@" 2>/dev/null; }

echo "== A Windows Python"
[[ -f $work/python/python.exe ]] ||
    micromamba create --yes --quiet --prefix "$work/python" --platform win-64 --channel conda-forge \
        "python=$python_version" icu=78
rm -rf "$WINEPREFIX"
run_and_wait winecfg -v win10
# Microsoft's C runtime goes where Windows keeps it.
system=$WINEPREFIX/drive_c/windows/system32
cp "$work/python/ucrtbase.dll" "$system"
# Wine 8 lacks two of Windows' libraries: Rust code takes random numbers from one, and Qt encodings from the other.
forward() { # LIBRARY, with its "name = library.name" lines on standard input
    { printf 'LIBRARY %s\nEXPORTS\n' "$1"; cat; } >"$work/forward.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$system/$1" "$work/forward.def"
}
forward bcryptprimitives.dll <<<'ProcessPrng = advapi32.SystemFunction036'
cp "$work"/python/Library/bin/icu{uc,dt}78.dll "$system"
objdump -p "$system/icuuc78.dll" | sed -nE 's/.*\] (ucnv_\w+)_78$/\1 = icuuc78.\1_78/Ip' | forward icuuc.dll
# It lacks what WMI and CopyFile2 need too. Python does without them if they are not there.
rm -f "$work/python/DLLs/_wmi.pyd"
echo 'import _winapi; del _winapi.CopyFile2' >"$work/python/Lib/sitecustomize.py"
python_path="$(winepath -w "$work/python");$(winepath -w "$work/python/Library/bin")"
python() { WINEPATH=$python_path run "$work/python/python.exe" "$@"; }

echo "== bootstrap.py package"
# This machine's pip fetches the wheels, so that Wine needs neither the network nor certificates.
(cd packaging && python -c "from tooling.pins import pins; print(*pins('package'), sep='\n')") |
    tr -d '\r' | sed "s/; sys_platform == 'win32'//" >"$work/pins.txt"
python3 -m pip download --quiet --no-deps --only-binary :all: --platform win_amd64 --python-version "$python_version" \
    --dest "$work/wheels" --requirement "$work/pins.txt"
PIP_NO_INDEX=1 PIP_FIND_LINKS=$(winepath -w "$work/wheels") python packaging/bootstrap.py package

echo "== The installer"
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' playground/version.py)
setup=$work/installer.exe
archive=$work/portable.zip
mv "dist/network-playground-$version-windows-amd64.zip" "$archive"
# A Wine without 32-bit support lets the usual x86 installer exit 0 and do nothing.
makensis -V2 -WX "-XTarget amd64-unicode" "-DVERSION=$version" "-DOUTPUT=$setup" "-DICON=$PWD/build/win32/icon.ico" \
    "-DAPP=$PWD/build/win32/app/network-playground" packaging/windows/installer.nsi

drive=$WINEPREFIX/drive_c
uninstall_key='Software\Microsoft\Windows\CurrentVersion\Uninstall\NetworkPlayground'
check_installed() { # FOLDER HIVE
    [[ -f "$1/Network Playground.exe" ]] || fail "nothing was installed in $1"
    [[ -n $(find "$drive" -name 'Network Playground.lnk') ]] || fail "no Start menu entry"
    [[ $(registry "$2\\Software\\Classes\\.playground") == *NetworkPlayground.Document* ]] || fail "no file type"
    [[ $(registry "$2\\Software\\Classes\\NetworkPlayground.Document\\shell\\open\\command") == \
        *'Network Playground.exe" "%1"'* ]] || fail "the file type does not open the app"
    [[ $(registry "$2\\$uninstall_key") == *"$version"* ]] || fail "no entry among the installed apps"
}
uninstall() { # FOLDER HIVE
    run_and_wait "$1/Uninstall.exe" /S
    [[ -z $(find "$drive" -name 'Network Playground.lnk') ]] || fail "the Start menu entry is still there"
    for key in "$uninstall_key" 'Software\Classes\.playground' 'Software\Classes\NetworkPlayground.Document'; do
        registry "$2\\$key" >/dev/null && fail "$key is still in the registry"
    done
    return 0
}

echo "== A silent install for one user, and a second one over it"
app="$drive/users/$(id -un)/AppData/Local/Programs/Network Playground"
run_and_wait "$setup" /S
touch "$app/_internal/from-an-older-version.dll"
run_and_wait "$setup" /S
check_installed "$app" HKCU
[[ ! -e $app/_internal/from-an-older-version.dll ]] || fail "an upgrade kept an old file"

echo "== The app opens no console, and the command prints"
[[ $(objdump -p "$app/Network Playground.exe") == *"(Windows GUI)"* ]] || fail "the app would open a console"
run "$app/Network Playground.exe" --self-test
[[ $(run "$app/network-playground.exe" predict jogging) == *[0-9]* ]] || fail "predict printed no number"

echo "== Uninstalling keeps a document that was saved beside the app"
run "$app/network-playground.exe" export jogging "$(winepath -w "$app")\\mine.playground"
uninstall "$app" HKCU
[[ $(ls -A "$app") == mine.playground ]] || fail "the folder holds: $(ls -A "$app")"

echo "== A silent install for all users, into a chosen folder"
run_and_wait "$setup" /S /ALLUSERS '/D=C:\École'
check_installed "$drive/École" HKLM
uninstall "$drive/École" HKLM
[[ ! -e $drive/École ]] || fail "the folder is still there"

echo "== The portable zip, in a folder with spaces and accents"
unzip -q "$archive" -d "$drive/Clé de l'élève"
run "$drive/Clé de l'élève/network-playground/network-playground.exe" --self-test

du --si --apparent-size --summarize "$setup" "$archive" build/win32/app/network-playground
echo "The Windows rehearsal passed."
