"""A private X display, used as a person would: by reading, typing and clicking."""

from __future__ import annotations

import os
import struct
import subprocess
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

# At twice the usual size, small text can be read without fail.
SCALE = 2
WIDTH, HEIGHT = 1280 * SCALE, 860 * SCALE
PATIENCE = 120
# Turns grey text black, and tinted backgrounds white.
INK = bytes(0 if level < 170 else 255 for level in range(256))

T = TypeVar("T")


class Failure(Exception):
    pass


def wait_for(what: str, look: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE} seconds for {what}")
        time.sleep(0.5)
    return found


class Screen:
    """Xvfb and a window manager. They run outside the clean system, so that they bring no library into it."""

    def __init__(self, folder: Path) -> None:
        self.pixels_file = folder / "Xvfb_screen0"
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-noreset", "-fbdir", str(folder)]
        announcement = subprocess.Popen(server, stdout=subprocess.PIPE, text=True).stdout
        number = announcement.readline().strip() if announcement else ""
        if not number:
            raise Failure("Xvfb did not start")
        self.display = f":{number}"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "DISPLAY": self.display, "OMP_THREAD_LIMIT": "1"}
        ready = folder / "ready"
        manager = ["openbox", "--startup", f"touch {ready}"]
        subprocess.Popen(manager, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for("the window manager", ready.exists)

    def run(self, *command: str, stdin: bytes = b"") -> str:
        return subprocess.run(command, input=stdin, env=self.env, capture_output=True, check=False).stdout.decode()

    def windows(self, window_class: str) -> list[str]:
        return self.run("xdotool", "search", "--onlyvisible", "--class", window_class).split()

    def focus(self, window_class: str) -> None:
        windows = wait_for(f"a window of {window_class}", lambda: self.windows(window_class))
        self.run("xdotool", "windowactivate", "--sync", windows[-1], "sleep", "1")

    def key(self, keys: str) -> None:
        self.run("xdotool", "key", keys)

    def type(self, text: str) -> None:
        self.run("xdotool", "type", "--delay", "40", text)

    def enter(self, text: str) -> None:
        self.type(text)
        self.run("xdotool", "sleep", "1", "key", "Return")

    def click(self, word: str) -> None:
        x, y = self.read(word)
        self.run("xdotool", "mousemove", str(x), str(y), "sleep", "0.5", "click", "1")

    def read(self, word: str) -> tuple[int, int]:
        """Waits until the word shows, and returns its middle."""
        return wait_for(f'"{word}" on the screen', lambda: self.locate(word))

    def locate(self, word: str) -> tuple[int, int] | None:
        picture = f"P5 {WIDTH} {HEIGHT} 255\n".encode() + self.pixels()[1::4].translate(INK)
        for row in self.run("tesseract", "-", "-", "--psm", "11", "tsv", stdin=picture).splitlines()[1:]:
            *_, left, top, width, height, _confidence, text = row.split("\t")
            if word in text:
                return int(left) + int(width) // 2, int(top) + int(height) // 2
        return None

    def pixels(self) -> bytes:
        """Blue, green, red and a spare byte each."""
        return self.pixels_file.read_bytes()[-WIDTH * HEIGHT * 4 :]

    def save(self, png: Path) -> None:
        def chunk(kind: bytes, data: bytes) -> bytes:
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        pixels, rgb, stride = self.pixels(), bytearray(WIDTH * HEIGHT * 3), WIDTH * 3
        rgb[0::3], rgb[1::3], rgb[2::3] = pixels[2::4], pixels[1::4], pixels[0::4]
        rows = b"".join(b"\0" + rgb[start : start + stride] for start in range(0, len(rgb), stride))
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0))
        png.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))
