"""The macOS download: an .app in a .dmg."""

import platform
from pathlib import Path

from tooling.project import APP_FOLDER, AUTHORS, BUILD, TITLE, artefact, empty_folder, step

APP = APP_FOLDER.with_name(f"{TITLE}.app")
IDENTIFIER = "org.network-playground.app"
_DOCUMENT = "org.network-playground.document"


def info_plist() -> dict[str, object]:
    """Tells Finder which files the app opens."""
    return {
        "CFBundleDisplayName": TITLE,
        "LSApplicationCategoryType": "public.app-category.education",
        # pip picks the wheels that suit the build machine, and those may need its version of macOS.
        "LSMinimumSystemVersion": platform.mac_ver()[0].partition(".")[0] + ".0",
        "NSHighResolutionCapable": True,
        "NSHumanReadableCopyright": AUTHORS,
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _DOCUMENT,
                "UTTypeDescription": f"{TITLE} document",
                "UTTypeConformsTo": ["public.json"],
                "UTTypeTagSpecification": {"public.filename-extension": ["playground"]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": f"{TITLE} document",
                "CFBundleTypeIconFile": "icon.icns",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_DOCUMENT],
            },
            {
                "CFBundleTypeName": "Table or ONNX model",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "CFBundleTypeExtensions": ["onnx", "csv", "tsv", "xlsx", "xls", "ods"],
            },
        ],
    }


def make_downloads() -> list[Path]:
    folder = empty_folder(BUILD / "dmg")
    step("copy the app", "ditto", APP, folder / APP.name)  # ditto keeps the signature whole.
    (folder / "Applications").symlink_to("/Applications")
    image = artefact(f"macos-{platform.machine()}.dmg")
    options = ("-volname", TITLE, "-fs", "HFS+", "-format", "ULMO", "-ov")
    step("make the disk image", "hdiutil", "create", *options, "-srcfolder", folder, image)
    return [image]
