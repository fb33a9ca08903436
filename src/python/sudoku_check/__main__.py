"""The `sudoku-check` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Undo what the interpreter does differently from a Rust executable, and run the command."""
    # A signal that was ignored at the start, as after a script's `&`, stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        # Otherwise the first file to be opened would take the number of a closed stream.
        for stream in sys.stdin, sys.stdout, sys.stderr:
            if stream is None:
                os.open(os.devnull, os.O_RDWR)
    return _native.main(["sudoku-check", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
