#!/usr/bin/env python3
"""Builds the game, and packs it into dist/ with its manual and the licences of all that is in it."""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
#: Some crates keep a typeface's terms in a text file beside it.
LICENCE_FILE = re.compile(r"(^|/)((un)?licen[cs]e|copying|copyright|notice|ofl)[^/]*$|(^|/)fonts/[^/]*\.txt$", re.I)
SOURCE_FILE = {".rs", ".c", ".h", ".py", ".toml", ".json", ".yml", ".html"}
PREFACE = """\
Defilade is built from the crates below and from Rust's standard library, which is under MIT OR Apache-2.0.
Where a crate has no licence file of its own, the standard text of the licence that it names applies;
LICENSE-MIT and LICENSE-APACHE have those two. A text that several crates share is given once.
"""


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def licences(packages: list[dict[str, Any]], target: str) -> str:
    options = ["--edges", "normal,no-proc-macro", "--prefix", "none", "--target", target]
    linked = {tuple(line.split()[:2]) for line in output("cargo", "tree", "-p", "defilade", *options).splitlines()}
    crates, texts = [], dict[str, list[str]]()
    for package in sorted(packages, key=lambda package: (package["name"], package["version"])):
        if package["source"] is None or (package["name"], "v" + package["version"]) not in linked:
            continue
        name, folder = f"{package['name']} {package['version']}", Path(package["manifest_path"]).parent
        authors = ", ".join(author.split(" <")[0] for author in package["authors"])
        crates.append(f"{name}: {package['license'] or 'see its text below'}. {authors}".strip())
        for file in sorted(folder.rglob("*")):
            inside = file.relative_to(folder).as_posix()
            if LICENCE_FILE.search(inside) and file.suffix not in SOURCE_FILE and file.is_file():
                text = file.read_text(encoding="utf-8", errors="replace").strip()
                texts.setdefault(text, []).append(f"{name} ({inside})")
    sections = (f"{'=' * 78}\n" + "\n".join(users) + f"\n{'-' * 78}\n{text}\n" for text, users in texts.items())
    return "\n".join([PREFACE, *crates, "", *sections])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, help="pack this build, and make none")
    parser.add_argument("--target", help="what --program was built for [default: this machine]")
    options = parser.parse_args()
    if options.target and not options.program:
        parser.error("--target goes with --program")
    target = options.target or output("rustc", "--print", "host-tuple").strip()
    program_name = "defilade.exe" if "windows" in target else "defilade"
    metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target))
    if not options.program:
        output("cargo", "build", "--release", "--locked", "--bin", "defilade")
    version = next(package["version"] for package in metadata["packages"] if package["name"] == "defilade")
    name = f"defilade-{version}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copy(
            options.program or Path(metadata["target_directory"], "release", program_name), folder / program_name
        )
        for file in ("README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"):
            shutil.copy(ROOT / file, folder)
        (folder / "THIRD-PARTY-LICENSES.txt").write_text(licences(metadata["packages"], target), encoding="utf-8")
        print(shutil.make_archive(str(ROOT / "dist" / name), "zip" if "windows" in target else "gztar", scratch, name))


if __name__ == "__main__":
    main()
