from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from playground.gui.actions import COMMANDS
from playground.gui.help import HelpPage
from playground.version import __version__
from tests.gui.driving import named, press, type_into


def test_shortcuts_list_every_command_that_has_a_key_and_block_nothing(open_window):
    window = open_window("jogging")
    press(window, "F1")
    window.commands["shortcuts"].trigger()
    text = named(window, "Keyboard shortcuts").toPlainText()
    for command in COMMANDS.values():
        assert not command.keys or command.title.rstrip("…") in text
    assert QKeySequence("Ctrl+Z").toString(QKeySequence.SequenceFormat.NativeText) in text
    assert "Select the next node or weight" in text
    assert len(window.findChildren(HelpPage)) == 1
    assert QApplication.activeModalWidget() is None


def test_the_glossary_can_be_searched(open_window):
    window = open_window("jogging")
    window.commands["glossary"].trigger()
    type_into(named(window, "Search help"), "EPOCH")
    text = named(window, "Glossary").toPlainText()
    assert "One trip through" in text
    assert "Sigmoid" not in text


def test_about_carries_the_version_and_the_notice(open_window):
    window = open_window("jogging")
    window.commands["about"].trigger()
    text = named(window, "About Network Playground").toPlainText()
    assert (
        text.startswith(f"Network Playground {__version__}\n") and "GNU Lesser General Public License" in text
    )
