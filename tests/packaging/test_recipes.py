"""The parts of a package that can be checked without freezing the app."""

import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest
from PySide6.QtGui import QImageReader

from tooling import contents, icons, licences, linux, macos, project
from tooling.pins import pins
from tooling.project import RESOURCES, SetupError

debian_only = pytest.mark.skipif(
    not (shutil.which("dpkg-deb") and shutil.which("objdump")), reason="Needs dpkg-deb and objdump"
)


@pytest.mark.parametrize(
    ("place", "wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        (r"PySide6\plugins\platforms\qwindows.dll", True),
        (r"PySide6\plugins\platforms\qoffscreen.dll", True),
        ("PySide6/Qt/lib/libQt6OpenGL.so.6", True),  # pyqtgraph imports it.
        ("playground/_resources/examples/translations/QtQuick.playground", True),
        ("qtawesome/fonts/phosphor-1.3.0.ttf", True),
        ("qtawesome/fonts/remixicon-2.5.0.ttf", False),
        ("PySide6/Qt/plugins/platformthemes/libqgtk3.so", False),
        ("PySide6/Qt/plugins/tls/libqopensslbackend.so", False),
        ("PySide6/Qt/lib/QtNetwork.framework/Versions/A/QtNetwork", False),
        ("PySide6/Qt/translations/qt_de.qm", False),
        (r"PySide6\opengl32sw.dll", False),
        ("icuuc.dll", False),
        ("PySide6/Qt/lib/libicuuc.so.73", True),
        ("libQt6Network.so.6", False),
    ],
)
def test_trimming(place, wanted):
    assert contents.is_wanted(place) is wanted


def test_modules_that_are_imported_by_name_are_collected():
    modules = contents.app_modules()
    assert {"playground", "playground.gui.panels", "playground.gui.self_test"} <= set(modules)
    assert "playground.__main__" not in modules


@pytest.mark.parametrize("name", sorted({pin.partition("==")[0] for pin in pins()}))
def test_every_shipped_library_has_a_notice_and_a_licence_text(name):
    notice = (RESOURCES / "licences" / "NOTICE.txt").read_text(encoding="utf-8")
    assert name.removesuffix("-Essentials").lower() in notice.lower()
    assert any(word in licences.licence_text(name).lower() for word in ("permission", "redistribut", "gpl"))


@pytest.mark.parametrize(
    ("write", "name", "sizes"),
    [
        (icons.write_ico, "icon.ico", [16, 24, 32, 48, 64, 256]),
        (icons.write_icns, "icon.icns", [32, 64, 128, 256, 512, 1024]),
    ],
)
def test_qt_reads_every_size_back_from_the_icon_files(qapp, tmp_path, write, name, sizes):
    reader = QImageReader(str(write(tmp_path / name)))
    images = [reader.read() for index in range(reader.imageCount()) if reader.jumpToImage(index)]
    assert [image.width() for image in images] == sizes
    assert {image.pixelColor(image.width() * 3 // 4, image.height() // 5).name() for image in images} == {
        "#6741d9"
    }


def test_finder_is_told_that_the_app_owns_playground_files():
    info = plistlib.loads(plistlib.dumps(macos.info_plist()))
    (declared,) = info["UTExportedTypeDeclarations"]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["playground"]
    (owned,) = (kind for kind in info["CFBundleDocumentTypes"] if kind["LSHandlerRank"] == "Owner")
    assert owned["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]


@debian_only
def test_dependencies_come_from_what_the_files_link_to(tmp_path):
    qt = Path(PySide6.__file__).parent / "Qt" / "lib"
    (tmp_path / "libQt6DBus.so.6").symlink_to(qt / "libQt6DBus.so.6")
    with pytest.raises(SetupError, match=r"libQt6Core\.so\.6.*neither shipped nor"):
        linux.dependencies(tmp_path)

    for library in (qt / "libQt6Core.so.6", *qt.glob("libicu*")):
        (tmp_path / library.name).symlink_to(library)
    depends = linux.dependencies(tmp_path)
    assert depends[0].startswith("libc6 (>= 2.")
    assert "libdbus-1-3" in depends
    assert "libx11-6" not in depends


@debian_only
def test_the_deb_is_readable_by_all_and_has_its_menu_entry(tmp_path, monkeypatch):
    monkeypatch.setattr(linux, "BUILD", tmp_path)
    monkeypatch.setattr(project, "DIST", tmp_path)
    app = tmp_path / "app"
    app.mkdir(mode=0o700)
    (app / "network-playground").touch(mode=0o700)
    deb = linux.make_deb(app, ["libgl1"])

    listing = subprocess.check_output(["dpkg-deb", "--contents", deb], text=True).splitlines()
    modes = {line.split()[5].removeprefix("./usr/"): line.split()[:2] for line in listing}
    assert modes["lib/network-playground/"] == ["drwxr-xr-x", "root/root"]
    assert modes["lib/network-playground/network-playground"] == ["-rwxr-xr-x", "root/root"]
    assert {
        "bin/network-playground",
        "share/applications/network-playground.desktop",
        "share/mime/packages/network-playground.xml",
        "share/icons/hicolor/scalable/apps/network-playground.svg",
        "share/doc/network-playground/copyright",
    } <= modes.keys()
    assert subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True).startswith("libgl1, ")


@debian_only
def test_a_library_that_python_brings_is_shipped_instead_of_the_systems(tmp_path, monkeypatch):
    qt = Path(PySide6.__file__).parent / "Qt/lib"
    own = tmp_path / "lib/libicudata.so.73"
    own.parent.mkdir()
    own.symlink_to(qt / own.name)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(linux, "BUILD", tmp_path)
    user = ("PySide6/Qt/lib/libicuuc.so.73", str(qt / "libicuuc.so.73"), "BINARY")
    kept = linux.slim([user, (own.name, "/lib/older.so", "BINARY")])
    assert kept == [user, (own.name, str(own), "BINARY")]
