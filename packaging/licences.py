"""Prints the licences of the crates that the command is built from, on any platform."""

import json
import subprocess
import sys
from pathlib import Path

NOTICES = ("LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE")


def cargo(*args: str) -> str:
    return subprocess.run(["cargo", *args, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def notices(folder: Path) -> list[Path]:
    """A crate that bundles C code, as zstd-sys does, has that code's licence one folder down."""
    files = [*folder.glob("*"), *folder.glob("*/*")]
    return sorted(file for file in files if file.is_file() and file.name.upper().startswith(NOTICES))


def main() -> None:
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--target", "all", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for package in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        is_own = package["source"] is None
        if is_own or (package["name"], "v" + package["version"]) not in linked:
            continue
        sys.stdout.buffer.write(f"==== {package['name']} {package['version']} ({package['license']})\n\n".encode())
        for file in notices(Path(package["manifest_path"]).parent):
            sys.stdout.buffer.write(file.read_bytes() + b"\n")


if __name__ == "__main__":
    main()
