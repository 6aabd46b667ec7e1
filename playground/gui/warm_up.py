"""Making the panels while the user reads, so that neither the start nor their first opening waits."""

import gc

from PySide6.QtCore import QTimer

from playground.gui.panel_host import PanelHost
from playground.gui.panels import PANELS

_QUIET_MS = 700


class WarmUp(QTimer):
    """One panel at a time, each after a while in which nothing has changed. Then it is gone."""

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host, interval=_QUIET_MS)
        self._host, self._waiting = host, [kind for kind in PANELS if kind.suits(host.editor.structure)]
        self.timeout.connect(self._make_next)
        host.editor.changed.connect(self._wait_again)
        self.start()

    def _wait_again(self) -> None:
        self.start()

    def _make_next(self) -> None:
        kind = self._waiting.pop(0)
        if not self._waiting:
            self._host.editor.changed.disconnect(self._wait_again)
            self.stop()
            self.deleteLater()
        self._host.panel(kind)
        gc.freeze()  # What was made lasts, and looking through it again would hold up later frames.
