"""Writes the licences of all that cargo compiles into Waggle for this system to FILE.

That takes in what crates carry from elsewhere, such as whisper.cpp, LMDB, the formula fonts and the grammars.
"""

from __future__ import annotations

import argparse
import io
import json
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STANDARD_TEXTS = Path(__file__).parent / "data/licenses"
LICENSE_FILE = re.compile(r"(.*[-_])?(licen[cs]e|copying|copyright|notices?|unlicense|ofl)([-_.].*)?", re.IGNORECASE)
NOT_COMPILED = {"benches", "cmake", "examples", "scripts", "test_data", "tests"}
RULE = "=" * 79
PREFACE = """\
Waggle holds the Rust standard library (MIT OR Apache-2.0) and these crates, unchanged.
Each one's source is at the address beside it. Their licences and notices follow the list.
"""


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    license: str
    authors: list[str]
    repository: str
    folder: Path

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE).stdout.decode()


def crates(target: str) -> list[Crate]:
    # `cargo metadata` alone would add what only tests and build scripts need.
    tree = cargo("tree", "--package=waggle", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))["packages"]
    return [
        Crate(
            name=package["name"],
            version=package["version"],
            license=package["license"] or "see below",
            authors=[author.partition("<")[0].strip() for author in package["authors"]],
            repository=package["repository"] or package["homepage"] or "",
            folder=Path(package["manifest_path"]).parent,
        )
        for package in packages
        if package["source"] and (package["name"], f"v{package['version']}") in linked
    ]


def is_license(path: Path) -> bool:
    named = LICENSE_FILE.fullmatch(path.name) or path.parent.name.lower() == "licenses"
    return bool(named) and path.suffix not in {".rs", ".py"} and NOT_COMPILED.isdisjoint(path.parts)


def grammar_notices(crate: Crate) -> Iterator[tuple[str, str]]:
    """two-face keeps them as compressed bincode: a list of (kind, text, path)."""
    data = io.BytesIO(zlib.decompress((crate.folder / "generated/acknowledgements_full.bin").read_bytes()))

    def number(size: int) -> int:
        return int.from_bytes(data.read(size), "little")

    for _ in range(number(8)):
        _kind, text, path = number(4), data.read(number(8)), data.read(number(8))
        yield path.decode(), text.decode()


def notices(crate: Crate) -> Iterator[tuple[str, str]]:
    """Each with where it comes from."""
    paths = (path.relative_to(crate.folder) for path in sorted(crate.folder.rglob("*")) if path.is_file())
    files = list(filter(is_license, paths))
    for file in files:
        yield file.as_posix(), (crate.folder / file).read_text("utf-8", errors="replace")
    if crate.name == "two-face":
        yield from grammar_notices(crate)
    if any(len(file.parts) == 1 or file.parts[0].lower() == "licenses" for file in files):
        return

    # The crate names its licence, but was published without the text.
    names = re.findall(r"[\w.-]+", crate.license)
    texts = [text for text in sorted(STANDARD_TEXTS.iterdir()) if text.stem in names]
    if not texts:
        sys.exit(f"{crate} has no licence file: add the text of {crate.license} to {STANDARD_TEXTS}")
    for text in texts:
        yield f"copyright {', '.join(crate.authors) or 'its authors'}", text.read_text("utf-8")


def report(linked: list[Crate]) -> str:
    # Most texts differ only in their white space.
    texts: dict[str, tuple[str, list[str]]] = {}
    for crate in linked:
        for origin, text in notices(crate):
            texts.setdefault("".join(text.split()), (text.strip("\n"), []))[1].append(f"{crate}: {origin}")
    lines = [PREFACE, *(f"{crate} ({crate.license}) {crate.repository}".rstrip() for crate in linked)]
    for text, users in texts.values():
        lines += ["", RULE, *users, RULE, "", text]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--target", default="host-tuple", help="another system's target triple")
    arguments = parser.parse_args()
    arguments.file.write_text(report(crates(arguments.target)), "utf-8")


if __name__ == "__main__":
    main()
