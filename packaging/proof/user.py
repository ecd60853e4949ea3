"""An ordinary user at the installed Waggle, in a clean Linux or under Wine."""

from __future__ import annotations

import getpass
import json
import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from screen import SCALE, Failure, Screen, wait_for

# In seconds. Under qemu, transcribing one sentence takes minutes.
LONGEST = 900

SOCKETS = Path("/tmp/.X11-unix")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


@dataclass
class User(ABC):
    screen: Screen
    # Without an ending.
    record: Path
    # The home folder from outside, and as the user would type it.
    home: Path
    typed_home: str
    # From the home folder.
    settings: str

    @abstractmethod
    def command(self, program: str, *words: str) -> list[str]: ...

    def run(self, *words: str) -> str:
        done = subprocess.run(
            self.command("waggle", *words), stdin=subprocess.DEVNULL, capture_output=True, timeout=LONGEST, check=False
        )
        require(done.returncode == 0, f"waggle {' '.join(words)} failed: {(done.stdout + done.stderr).decode()}")
        return done.stdout.decode()

    def lines(self, *words: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in self.run(*words, "--json").splitlines()]

    def write(self, name: str, content: bytes) -> None:
        path, owner = self.home / name, self.home.stat()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        for own in (path, *path.parents):
            if own.is_relative_to(self.home):
                os.chown(own, owner.st_uid, owner.st_gid)

    def chat_about(self, word: str) -> str:
        chats = self.lines("chats")
        found = [chat["id"] for chat in chats if word in chat["title"]]
        require(len(found) == 1, f"not one chat is about {word}: {chats}")
        return found[0]

    @contextmanager
    def window(self, *options: str) -> Iterator[Screen]:
        with self.record.with_suffix(".log").open("w") as log:
            waggle = subprocess.Popen(self.command("waggle-window", *options), stdout=log, stderr=log)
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


class LinuxUser(User):
    def __init__(self, root: Path, folder: Path, record: Path) -> None:
        """Gives the clean system what a booted one has, and the display's socket."""
        sockets = root / SOCKETS.relative_to("/")
        for shared in (SOCKETS, sockets):
            if not shared.is_dir():
                shared.mkdir()
                shared.chmod(0o1777)
        subprocess.run(["mount", "--bind", sockets, SOCKETS], check=True)
        subprocess.run(["mount", "-t", "proc", "proc", root / "proc"], check=True)
        subprocess.run(["mount", "-t", "sysfs", "-o", "ro", "sysfs", root / "sys"], check=True)
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", root / "dev/shm"], check=True)
        super().__init__(Screen(folder), record, root / "home/user", "/home/user", ".config/waggle/settings.toml")
        self.root = root

    def command(self, program: str, *words: str) -> list[str]:
        home = self.typed_home
        env = [f"HOME={home}", f"PATH={home}/.local/bin:/usr/bin:/bin", "LANG=C.UTF-8"]
        env += [f"DISPLAY={self.screen.display}", f"WINIT_X11_SCALE_FACTOR={SCALE}"]
        return ["chroot", "--userspec=user:user", str(self.root), "env", "-i", "-C", home, *env, "waggle", *words]


class WineUser(User):
    def __init__(self, prefix: Path, folder: Path, record: Path) -> None:
        name = getpass.getuser()
        settings = "AppData/Roaming/Waggle/config/settings.toml"
        super().__init__(Screen(folder), record, prefix / "drive_c/users" / name, rf"C:\users\{name}", settings)
        # The server would hold the first command's pipes open.
        subprocess.run(["wineserver", "--persistent"], check=True)
        dpi = ["add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", str(96 * SCALE), "/f"]
        subprocess.run(self.wine("reg", *dpi), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def wine(self, *words: str) -> list[str]:
        script = Path(__file__).parent.parent / "wine"
        return ["env", "-C", str(self.home), f"DISPLAY={self.screen.display}", str(script), *words]

    def command(self, program: str, *words: str) -> list[str]:
        return self.wine(rf"{self.typed_home}\AppData\Local\Programs\Waggle\{program}.exe", *words)
