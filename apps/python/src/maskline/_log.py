from __future__ import annotations

import logging

logger = logging.getLogger("maskline")


def warn(code: str, text: str) -> None:
    logger.warning("maskline: %s: %s", code, text)


class OncePerCode:
    """For warnings that would otherwise come with every batch."""

    def __init__(self) -> None:
        self.told: set[str] = set()

    def warn(self, code: str, text: str) -> None:
        if code not in self.told:
            self.told.add(code)
            warn(code, text)
