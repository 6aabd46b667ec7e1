"""The one PyInstaller recipe for all three systems. `bootstrap.py package` runs it."""

import sys

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

from tooling import contents, icons, licences, linux, macos, windows
from tooling.project import BUILD, COMMAND, PACKAGING, ROOT, TITLE, VERSION

analysis = Analysis(
    [str(PACKAGING / "launcher.py")],
    pathex=[str(ROOT)],
    datas=contents.data_files(),
    hiddenimports=contents.app_modules(),
    excludes=contents.UNUSED_MODULES,
    # Plain files load faster than the compressed archive, of which Windows would get two copies.
    module_collection_mode={"playground": "pyc", "numpy": "pyc"},
    hookspath=[str(PACKAGING / "hooks")],
)
binaries = [entry for entry in analysis.binaries if contents.is_wanted(entry[0])]
datas = [entry for entry in analysis.datas if contents.is_wanted(entry[0])]
if sys.platform == "linux":
    binaries = linux.slim(binaries)
datas += licences.gather(binaries)
modules = PYZ(analysis.pure)
# The app starts no other process, so it need not import multiprocessing at every start.
scripts = [entry for entry in analysis.scripts if "multiprocess" not in entry[0]]


def program(name, **options):
    return EXE(modules, scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either always opens a console or can never print, so there is one of each.
    looks = {"icon": str(icons.write_ico(windows.ICON)), "version": str(windows.write_version_info())}
    programs = [program(TITLE, console=False, **looks), program(COMMAND, console=True, **looks)]
else:
    programs = [program(COMMAND, console=sys.platform != "darwin")]

# One folder, not one file: it starts without unpacking, and the LGPL libraries stay replaceable.
folder = COLLECT(*programs, binaries, datas, name=COMMAND, upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APP.name,
        icon=str(icons.write_icns(BUILD / "icon.icns")),
        bundle_identifier=macos.IDENTIFIER,
        version=VERSION,
        info_plist=macos.info_plist(),
    )
