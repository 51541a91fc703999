"""One timed run of Lifewarp or of a peer."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(os.environ.get("LIFE_BIN", HERE.parent / "target/release")).resolve()
CACHE = Path.home() / ".cache" / "lifewarp-peers"

# The peers run on the processor, so Lifewarp does too.
os.environ["LIFEWARP_GPU"] = "off"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str
    population: int | None = None


def timed(*command: object) -> Run:
    """Runs a whole process, which must succeed."""
    # A child's peak memory starts at its parent's, so this resets the parent's to its present size.
    Path("/proc/self/clear_refs").write_text("5")
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def ours(*arguments: object) -> Run:
    run = timed(PROGRAMS / "life", "run", *arguments, "--json")
    return replace(run, population=json.loads(run.output)["population"])


def lifelib(rule: str, *arguments: object) -> Run:
    """The time of its stepping alone. The first use installs it from PyPI and compiles it for the rule."""
    name, defines = rule.lower().replace("/", ""), ["-DCONWAY"] * (rule == "B3/S23")
    if rule.count("/") == 2:
        survival, birth, states = rule.split("/")
        name, defines = f"g{states}b{birth}s{survival}", [f"-DPLANES={2 + (int(states) - 3).bit_length()}"]
    elif not set(rule) <= set("BS/012345678"):
        defines = ["-DPLANES=1"]
    program, python = CACHE / f"peer-{name}", CACHE / "venv/bin/python"
    if not program.exists():
        timed(sys.executable, "-m", "venv", CACHE / "venv")
        timed(python, "-m", "pip", "install", "--quiet", "python-lifelib==2.5.6", "numpy", "tqdm")
        generate = f"import lifelib.autocompile as a; a.generate_code([{name!r}], True); print(a.lifelib_dir)"
        headers = timed(python, "-c", generate).output.splitlines()[-1]
        flags = ["-std=c++11", "-O3", "-march=native", "-w", *defines]
        timed("g++", *flags, "-I", headers, HERE / "lifelib_peer.cpp", "-o", program)
    return stepping(program, *arguments)


def bytewise(*arguments: object) -> Run:
    """The time of a plain loop over a byte for each cell of three dimensions."""
    timed("g++", "-O3", "-march=native", HERE / "bytewise_peer.cpp", "-o", "bytewise")
    return stepping("./bytewise", *arguments)


def stepping(*command: object) -> Run:
    """Runs a peer that prints its own time and population."""
    run = timed(*command)
    seconds, population = run.output.split()
    return replace(run, seconds=float(seconds), population=int(population))


def bgolly(file: object, generations: int, *options: object) -> Run:
    run = timed("bgolly", "-m", generations, *options, file)
    return replace(run, population=int(run.output.split()[-1].replace(",", "")))


def golly_pattern(name: str) -> Path:
    return next(Path("/usr/share/golly/Patterns").rglob(f"{name}.*"))
