"""The `maskline` command, which is the Node side's own."""

from __future__ import annotations

import os
import signal
import subprocess
import sys

from ._errors import MasklineError
from ._node import find_app, node_command


def main() -> None:
    arguments = sys.argv[1:]
    try:
        node = node_command(has_pipeline_file=any(argument.startswith("--pipeline") for argument in arguments))
        command = [*node, str(find_app().parent.parent / "bin/maskline.cjs"), *arguments]
    except MasklineError as error:
        sys.exit(f"maskline: {error}")
    if sys.platform == "win32":
        # There, exec would return to the shell at once. Ctrl-C reaches Node too, and is Node's to handle.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
