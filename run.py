"""Install tablesight into .venv beside this file, then run it.

python3 run.py demo    any tablesight command, with its flags
python3 run.py test    the tests; further words go to pytest
"""

from __future__ import annotations  # so that an old Python gets as far as the advice

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install once, and again whenever the list of dependencies changes or the folder moves."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing tablesight into .venv. The first time takes a minute or two.", file=sys.stderr)
    if not any(VENV.glob("installed-*")):
        try:
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("This Python cannot make a virtual environment. On Debian or Ubuntu: apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed: see pip's message above. Check the internet connection, then run this again.")
    packages = [str(path.parent) for path in ROOT.glob("*/__init__.py")]
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", *packages])  # as pip does for all but an editable install
    stamp.write_text(wanted)


def become(arguments: list[str]) -> None:
    """Hand over to the installed Python, so that Ctrl-C and the exit status are its own."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    child = subprocess.Popen(command)  # Windows has no true exec
    while True:
        try:
            sys.exit(child.wait())
        except KeyboardInterrupt:
            continue


def main(words: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("tablesight needs Python 3.11 or newer: https://www.python.org/downloads/")
    if words[:1] == ["test"]:
        install("test")
        os.chdir(ROOT)
        become(["-m", "pytest", *words[1:]])
    else:
        install("")
        become(["-P", "-m", "companion", *words])  # -P: a file of the player's must not stand in for a module


if __name__ == "__main__":
    main(sys.argv[1:])
