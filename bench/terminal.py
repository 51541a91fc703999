"""The viewer on a pseudo-terminal."""

import os
import pty
import select
import subprocess
import termios
import time
from pathlib import Path

from runners import PROGRAMS

# The viewer hides the cursor at the end of each frame.
FRAME_END = b"\x1b[?25l"


class Viewer:
    def __init__(self, *arguments: object) -> None:
        self.screen, line = pty.openpty()
        termios.tcsetwinsize(line, (50, 200))
        command = ["setsid", "--ctty", str(PROGRAMS / "life"), *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=line, stdout=line, env={**os.environ, "LC_ALL": "C.UTF-8"})
        os.close(line)

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def read_for(self, seconds: float) -> int:
        """Returns the number of frames."""
        end, output = time.perf_counter() + seconds, bytearray()
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.screen], [], [], left)[0]:
                output += os.read(self.screen, 1 << 16)
        return output.count(FRAME_END)

    def press(self, keys: str) -> float:
        """Returns the seconds until a frame is complete."""
        self.read_for(0.02)
        start, output = time.perf_counter(), b""
        os.write(self.screen, keys.encode())
        while FRAME_END not in output:
            output += os.read(self.screen, 1 << 16)
        return time.perf_counter() - start

    def seconds_busy(self) -> float:
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
