"""One sitting of a user at the installed Waggle: visit.py SITTING ROOT RESULTS.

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
from pathlib import Path

import samples
from provider import SETTINGS, Provider, call, say
from screen import Failure, wait_for
from user import LinuxUser, User, WineUser, require

LOCAL_MODELS = '\n# Written by hand.\n[providers.local]\nkind = "llama"\nauto_start = true\n'


def configure(user: User, before: str = "", after: str = "") -> None:
    user.write(user.settings, (before + SETTINGS + after).encode())


def chat(user: User) -> None:
    series = [{"name": "Jars", "values": [3, 12.5]}]
    provider = Provider(
        say("It is **Marmalade** today."),
        call("create_chart", type="bar", title="Harvest", labels=["Spring", "Autumn"], series=series),
        say("[[art:1]]\n\nFinished drawing."),
    )
    configure(user)
    with user.window() as screen:
        screen.enter("What is on toast?")
        screen.read("Marmalade")
        require("What is on toast?" in provider.requests[0], "the message did not arrive as it was typed")

        screen.enter("Draw it.")
        screen.read("Finished")
        screen.read("Autumn")
        screen.click("PNG")
        saved = wait_for("the chart's file", lambda: next(user.home.rglob("Harvest.png"), None))
        wait_for("its end", lambda: saved.read_bytes().endswith(b"IEND\xaeB`\x82"))
        shutil.copy(saved, user.record.with_name("chart.png"))
    user.record.with_name("doctor.log").write_text(user.run("doctor"))


def attach(user: User) -> None:
    provider = Provider(say("That is about Beekeeping."))
    user.write("almanac.pdf", samples.pdf("The hive holds 48213 bees."))
    with user.window() as screen:
        screen.key("ctrl+n")
        screen.key("ctrl+m")
        screen.click("Documents")
        screen.focus("zenity")
        # GTK loses keys while it opens the field for a path.
        screen.key("ctrl+l")
        time.sleep(2)
        screen.enter(f"{user.typed_home}/almanac.pdf")
        wait_for("the dialog to close", lambda: not screen.windows("zenity"))
        screen.focus("waggle")
        screen.read("almanac")
        screen.enter("Read this.")
        screen.read("Beekeeping")
        require("48213 bees" in provider.requests[0], "the PDF's text did not reach the model")


def work(user: User) -> None:
    folder = "Meine Entwürfe"
    letter, original = user.home / folder / "Größe.txt", "Zwölf Gläser\r\nDrei Körbe\r\n".encode("cp1252")
    user.write(f"{folder}/{letter.name}", original)
    user.write("almanac.pdf", samples.pdf("The hive holds 48213 bees."))
    user.write("Bücher.docx", samples.docx("The shelf holds 907 books."))
    configure(user, before=f"shared_folders = [{json.dumps(f'{user.typed_home}/{folder}')}]\n")
    provider = Provider(
        call("local_read_file", path=letter.name, numbered=True),
        call(
            "local_edit_file",
            path=f"{user.typed_home}/{folder}/{letter.name}",
            startLine=2,
            endLine=2,
            newContent="Fünf",
        ),
        call("local_read_file", path=f"../{user.settings}"),
        say("Changed."),
        say("Read."),
    )
    turn = user.lines("ask", "Count again.")
    results = [line for line in turn if line["type"] == "tool_result"]
    require([bool(result["ok"]) for result in results] == [True, True, False], f"the tools gave {results}")
    require(
        letter.read_bytes() == "Zwölf Gläser\r\nFünf\r\n".encode("cp1252"), f"the file holds {letter.read_bytes()!r}"
    )
    require("\\\\?" not in provider.requests[-1], "a verbatim path reached the model")
    user.run("undo", turn[0]["id"], "--yes")
    require(letter.read_bytes() == original, "Undo did not bring the file back")

    user.run("ask", "Read these.", "--attach", "almanac.pdf", "--attach", "Bücher.docx")
    for words in ("48213 bees", "907 books"):
        require(words in provider.requests[-1], f'"{words}" did not reach the model')


def command(user: User) -> None:
    """Under Wine, where a batch file has to stand in for PowerShell."""
    user.write("Notes/Letter.txt", b"Dear all")
    user.write("../../windows/pwsh.bat", b"@del Letter.txt\r\n")
    configure(user, before=f"shared_folders = [{json.dumps(f'{user.typed_home}/Notes')}]\n")
    letter, remove = user.home / "Notes/Letter.txt", call("run_script", command="Remove-Item Letter.txt")
    Provider(remove, say("Declined."), remove, say("Vanished."))
    user.run("ask", "With nobody to ask.")
    require(letter.exists(), "a command ran unasked")
    with user.window() as screen:
        screen.key("ctrl+n")
        screen.enter("Tidy up.")
        for question in ("Delete", "sandbox"):
            screen.read(question)
            require(letter.exists(), "a command ran before it was allowed")
            screen.key("alt+1")
        screen.read("Vanished")
    require(not letter.exists(), "the command did not run")
    user.run("undo", user.chat_about("Tidy"), "--yes")
    require(letter.read_bytes() == b"Dear all", "Undo did not bring the file back")


def transcribe(user: User) -> None:
    speak = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", "What is the capital of France?"]
    user.write("question.wav", subprocess.run(speak, capture_output=True, check=True).stdout)
    user.write("whisper.bin", Path(os.environ["SPEECH_MODEL"]).read_bytes())
    configure(user, after=f'\n[speech]\nlanguage = "en"\nmodel = {json.dumps(f"{user.typed_home}/whisper.bin")}\n')
    heard = user.run("transcribe", "question.wav")
    require("capital" in heard.lower(), f"it heard {heard!r}")
    configure(user)


def resume(user: User) -> None:
    provider = Provider(say("Welcome back."))
    with user.window("--chat", user.chat_about("toast")) as screen:
        screen.read("Autumn")
        screen.enter("Still there?")
        screen.read("Welcome")
        require("Marmalade" in provider.requests[0], "the model did not get the earlier messages")


def settle(user: User) -> None:
    """With an earlier release, and so only with what that has."""
    exercise = {"question": "How many Legs has a bee?", "answer": "6", "hints": ["An insect."], "solution": "Six."}
    Provider(
        say("It is **Marmalade** today."),
        call("plan_add", titles=["Anatomy"]),
        call("give_exercise", entry=1, kind="maths", **exercise),
        say("Well done."),
    )
    configure(user, after=LOCAL_MODELS)
    user.write(".local/share/waggle/models/own/hive/drone.gguf", samples.gguf())
    user.run("ask", "What is on toast?")
    lesson = user.lines("ask", "Bees", "--learn")[0]["id"]
    user.run("ask", "6", "--chat", lesson)
    require("drone" in user.run("models"), "the model is not listed")
    with user.window("--chat", user.chat_about("toast")) as screen:
        screen.read("Marmalade")
        screen.type("Perhaps with Quinces")
        screen.read("Quinces")


def find(user: User) -> None:
    provider = Provider(say("Welcome back."))
    require((user.home / user.settings).read_text() == SETTINGS + LOCAL_MODELS, "the settings have changed")
    require("drone" in user.run("models"), "the model is gone")
    user.run("export", user.chat_about("Bees"), "lesson.json")
    deck = json.dumps(json.loads((user.home / "lesson.json").read_text()).get("deck"))
    require("Legs has a bee" in deck and "reviews" in deck, f"the card is gone: {deck}")
    with user.window("--chat", user.chat_about("toast")) as screen:
        screen.read("Marmalade")
        screen.read("Quinces")
        screen.enter("")
        screen.read("Welcome")
        require("Marmalade" in provider.requests[0] and "Quinces" in provider.requests[0], "the chat did not go on")


def main(sitting: str, root: str, results: str) -> None:
    require(os.getpid() == 1, "only packaging/prove can start this")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    sittings = {visit.__name__: visit for visit in (chat, attach, work, command, transcribe, resume, settle, find)}
    kind = WineUser if Path(root, "drive_c").is_dir() else LinuxUser
    with tempfile.TemporaryDirectory() as folder:
        sittings[sitting](kind(Path(root), Path(folder), Path(results, sitting)))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Failure as failure:
        sys.exit(f"prove: {failure}")
