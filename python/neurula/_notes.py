"""Notes on exceptions."""

import logging
import sys


def add_note(error: BaseException, note: str) -> None:
    """Has a traceback show the note. Python 3.10 shows no notes, so there it is also logged."""
    if sys.version_info >= (3, 11):
        error.add_note(note)
    else:
        vars(error).setdefault("__notes__", []).append(note)
        logging.getLogger("neurula").warning(note)
