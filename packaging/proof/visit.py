"""One sitting of an ordinary user at the installed Waggle: visit.py SITTING ROOT RESULTS.

packaging/prove starts it with mounts, processes and a network of its own, all of which end with it.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pdf
from provider import SETTINGS, Provider, call, say
from screen import PATIENCE, SCALE, Failure, Screen, wait_for

HOME = "/home/user"
SOCKETS = Path("/tmp/.X11-unix")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


@dataclass
class User:
    root: Path
    screen: Screen
    # Without an ending.
    record: Path

    def command(self, *words: str) -> list[str]:
        env = [f"HOME={HOME}", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", f"DISPLAY={self.screen.display}"]
        env += [f"WINIT_X11_SCALE_FACTOR={SCALE}"]
        return ["chroot", "--userspec=user:user", str(self.root), "env", "-i", "-C", HOME, *env, *words]

    def run(self, *words: str, stdin: bytes = b"") -> str:
        done = subprocess.run(self.command(*words), input=stdin, capture_output=True, timeout=PATIENCE, check=False)
        require(done.returncode == 0, f"{' '.join(words)} failed: {(done.stdout + done.stderr).decode()}")
        return done.stdout.decode()

    def write(self, path: str, content: bytes) -> None:
        self.run("mkdir", "-p", str(Path(path).parent))
        self.run("dd", f"of={path}", stdin=content)

    def chats(self) -> dict[str, str]:
        """Titles by id."""
        return {
            chat["id"]: chat["title"] for chat in map(json.loads, self.run("waggle", "chats", "--json").splitlines())
        }

    @contextmanager
    def window(self, *options: str) -> Iterator[Screen]:
        with self.record.with_suffix(".log").open("w") as log:
            waggle = subprocess.Popen(self.command("waggle", *options), stdout=log, stderr=log)
        try:
            wait_for("the window", lambda: waggle.poll() is not None or self.screen.locate("Settings"))
            require(waggle.poll() is None, f"waggle ended with {waggle.returncode}")
            self.screen.focus("waggle")
            yield self.screen
        finally:
            self.screen.save(self.record.with_suffix(".png"))
        self.screen.key("ctrl+q")
        wait_for("Ctrl+Q to end it", lambda: waggle.poll() is not None)
        require(waggle.returncode == 0, f"waggle ended with {waggle.returncode}")


def chat(user: User) -> None:
    series = [{"name": "Jars", "values": [3, 12.5]}]
    provider = Provider(
        say("It is **Marmalade** today."),
        call("create_chart", type="bar", title="Harvest", labels=["Spring", "Autumn"], series=series),
        say("[[art:1]]\n\nFinished drawing."),
    )
    user.write(".config/waggle/settings.toml", SETTINGS.encode())
    with user.window() as screen:
        screen.enter("What is on toast?")
        screen.read("Marmalade")
        require("What is on toast?" in provider.requests[0], "the message did not arrive as it was typed")

        screen.enter("Draw it.")
        screen.read("Finished")
        screen.read("Autumn")
        screen.click("PNG")
        saved = user.root / HOME.lstrip("/") / "Harvest.png"
        wait_for(saved.name, lambda: saved.exists() and saved.read_bytes().endswith(b"IEND\xaeB`\x82"))
        shutil.copy(saved, user.record.with_name("chart.png"))
    user.run("waggle", "doctor")


def attach(user: User) -> None:
    provider = Provider(say("That is about Beekeeping."))
    user.write("almanac.pdf", pdf.with_text("The hive holds 48213 bees."))
    with user.window() as screen:
        screen.key("ctrl+n")
        screen.key("ctrl+m")
        screen.click("Documents")
        screen.focus("zenity")
        # GTK loses keys while it opens the field for a path.
        screen.key("ctrl+l")
        time.sleep(2)
        screen.enter(f"{HOME}/almanac.pdf")
        wait_for("the dialog to close", lambda: not screen.windows("zenity"))
        screen.focus("waggle")
        screen.read("almanac")
        screen.enter("Read this.")
        screen.read("Beekeeping")
        require("48213 bees" in provider.requests[0], "the PDF's text did not reach the model")


def resume(user: User) -> None:
    provider = Provider(say("Welcome back."))
    chats = user.chats()
    first = [id for id, title in chats.items() if "toast" in title]
    require(len(chats) == 2 and first, f"the two chats were not kept: {chats}")
    with user.window("--chat", first[0]) as screen:
        screen.read("Autumn")
        screen.enter("Still there?")
        screen.read("Welcome")
        require("Marmalade" in provider.requests[0], "the model did not get the earlier messages")


def connect(root: Path) -> None:
    """Gives the clean system what a booted one has, and the display's socket."""
    sockets = root / SOCKETS.relative_to("/")
    for folder in (SOCKETS, sockets):
        if not folder.is_dir():
            folder.mkdir()
            folder.chmod(0o1777)
    subprocess.run(["mount", "--bind", sockets, SOCKETS], check=True)
    subprocess.run(["mount", "-t", "proc", "proc", root / "proc"], check=True)
    subprocess.run(["mount", "-t", "sysfs", "-o", "ro", "sysfs", root / "sys"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", root / "dev/shm"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def main(sitting: str, root: str, results: str) -> None:
    require(os.getpid() == 1, "only packaging/prove can start this")
    connect(Path(root))
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(root), Screen(Path(folder)), Path(results, sitting))
        {"chat": chat, "attach": attach, "resume": resume}[sitting](user)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Failure as failure:
        sys.exit(f"prove: {failure}")
