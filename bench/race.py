#!/usr/bin/env python3
"""Races Lifewarp against its peers, turn about, and prints each result beside its target.

    bench/race.py [GROUP...]

docs/performance.md gives the method. Needs Linux, g++, Python's venv and Debian's golly package.
"""

import json
import os
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from runners import PROGRAMS, Run, bgolly, bytewise, golly_pattern, lifelib, ours, timed
from terminal import Viewer

# Golly's patterns, the power of two to run each to, and that of bgolly's quickest step.
ORDERLY = (
    ("metapixel-p216-gun", 21, 12),
    ("gotts-dots", 46, 46),
    ("totalperiodic", 22, 19),
    ("unlimited-novelty", 18, 18),
    ("jagged", 23, 17),
    ("linear-propagator-p237228340", 24, 24),
)

# The guns and puffers among Golly's isotropic patterns.
NON_TOTALISTIC = ("horiship-guns", "rr14gun", "p8256c4dirtyrake", "pondpuffer-spaceship", "Sierpinski-builder")

BOUNDED = ("flat", "cylinder", "klein", "mirror")

shortfalls: list[str] = []


def record(name: str, figures: str, holds: bool) -> None:
    print(f"{name:46}{figures}{'' if holds else '  SHORT'}", flush=True)
    if not holds:
        shortfalls.append(name)


def race(name: str, target: float, us: Callable[[], Run], them: Callable[[], Run], rounds: int = 5) -> list[list[Run]]:
    pairs = [[us(), them()] for _ in range(rounds)]
    if any(a.population != b.population for a, b in pairs if b.population is not None):
        sys.exit(f"{name}: the populations differ")
    ratio = statistics.median(b.seconds / a.seconds for a, b in pairs)
    our_time, their_time = (statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1))
    record(name, f"{our_time:7.3f} s  peer {their_time:7.3f} s {ratio:6.2f}x  target {target:.2f}x", ratio >= target)
    return pairs


def board(width: int, height: int) -> str:
    """A fresh half-full board, written in pieces: a child's peak memory starts at its parent's."""
    with open("board.pbm", "wb") as file:
        file.write(f"P4\n{width} {height}\n".encode())
        file.writelines(random.randbytes(width // 8) for _ in range(height))
    return "board.pbm"


def against_lifelib(
    name: str, target: float, file: str, generations: int, world: str, threads: int, rule: str = "B3/S23"
) -> None:
    race(
        f"{name} to {generations}, {threads} thread(s)",
        target,
        lambda: ours(file, "-g", generations, "-r", rule, "--world", world, "--threads", threads),
        lambda: lifelib(rule, file, generations, world),
    )


def soup(size: str = "8192x8192", *options: object) -> Run:
    return replace(ours("--soup", "--seed", 1, "--size", size, "-g", 2000, *options), population=None)


def dense() -> None:
    """lifelib's torus is a true one only when each side is a power of two times its tile's."""
    rows = 44 if "avx512f" in Path("/proc/cpuinfo").read_text() else 56
    for width, height, generations, threads, target in (
        (896, 32 * rows, 2000, 1, 4),
        (3584, 128 * rows, 1000, 1, 8),
        (3584, 128 * rows, 1000, 2, 13),
        (14336, 256 * rows, 300, 2, 30),
    ):
        against_lifelib(f"torus {width}x{height}", target, board(width, height), generations, "torus", threads)

    for size, world in (("8191x8193", "torus"), *(("8192x8192", world) for world in BOUNDED)):
        race(f"{size} {world} against our own 8192x8192", 0.8, partial(soup, size, "--world", world), soup)


def rules() -> None:
    for rule in ("B36/S23", "B3678/S34678", "B357/S1358"):
        against_lifelib(f"3584x3584 {rule}", 8, board(3584, 3584), 1000, "torus", 1, rule)
    conway = partial(soup, "4096x4096", "--threads", 1)
    for _ in range(5):
        birth, survival = ("".join(n for n in digits if random.getrandbits(1)) for digits in ("12345678", "012345678"))
        rule = f"B{birth}/S{survival}"
        race(f"{rule} against our own B3/S23", 0.6, partial(conway, "-r", rule), conway)


def families() -> None:
    """Isotropic and Generations rules. The third is as hard as any: a random choice of letters."""
    hardest = "B2ik3acek4aciz5aijr6ein7c/S2ae3-cnq4eijrty5-aik6ak8"
    for rule in ("B2-a/S12", "B2ce3aiy4-w/S1e23-k5", hardest, "/2/3", "345/2/4"):
        is_generations, name = rule.count("/") == 2, rule[:14]
        against_lifelib(f"{name} 4096x4096", 2, board(4096, 4096), 100, "torus", 1, rule)
        ours("board.pbm", "-r", rule, "-g", 0, "-o", "board.rle")
        algorithm, generations = ("Generations", 5) if is_generations else ("QuickLife", 300)
        us = partial(ours, "board.rle", "-g", generations, "--threads", 1)
        peer = partial(bgolly, "board.rle", generations, "-a", algorithm, "-M", 8000)
        race(f"{name} to {generations} against bgolly", 10, us, peer, rounds=3)
    for name in NON_TOTALISTIC:
        file, power = golly_pattern(name), 40
        peer = partial(bgolly, file, 2**power, "-a", "HashLife", "-M", 8000, "-i", 2**power)
        race(f"{name} to 2^{power}", 2, partial(ours, file, "-g", 2**power), peer, rounds=9)


def rle_soup(side: int, rule: str) -> str:
    """A fresh half-full square, in a file that bgolly reads under any rule."""
    rows = ("".join(random.choices(".A", k=side)) for _ in range(side))
    Path("soup.rle").write_text(f"x = {side}, y = {side}, rule = {rule}\n" + "$\n".join(rows) + "!\n")
    return "soup.rle"


def golly_rules() -> None:
    """Larger than Life, a marked rule and rule tables, on one thread."""
    for name, rule, side, generations, target in (
        ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM", 1024, 500, 15),
        ("range 20, square", "R20,C0,M1,S300..840,B600..845,NM", 1024, 500, 10),
        ("range 20, circular", "R20,C0,M1,S230..656,B470..660,NC", 512, 100, 30),
    ):
        file = rle_soup(side, f"{rule}:T{side},{side}")
        us = partial(ours, file, "-g", generations, "--threads", 1)
        peer = partial(bgolly, file, generations, "-a", "Larger than Life", "-i", generations)
        race(f"{name} to {generations}", target, us, peer, rounds=3)

    loader = ("-a", "RuleLoader", "-s", "/usr/share/golly/Rules/", "-M", 8000)
    file = rle_soup(256, "LifeHistory")
    us = partial(ours, file, "-g", 4096, "-r", "LifeHistory", "--threads", 1)
    race("LifeHistory, soup 256 to 4096", 10, us, partial(bgolly, file, 4096, *loader, "-i", 4096), rounds=3)
    for name, power in (("Loops/Langtons-Loops", 30), ("WireWorld/primes", 22)):
        pattern = golly_pattern(name)
        us = partial(ours, pattern, "-g", 2**power, "--threads", 1)
        race(f"{name} to 2^{power}", 2, us, partial(bgolly, pattern, 2**power, *loader, "-i", 2**power), rounds=3)


def space() -> None:
    """A 512x512x512 torus against a plain loop over bytes."""
    cube = ("--soup=0.25", "--seed", 1, "--size", "512x512x512", "-r", "3D4..7/5..7")
    ours(*cube, "-g", 0, "-o", "soup.rle3")
    us = partial(ours, *cube, "-g", 10, "--threads", 1)
    race("512x512x512 to 10", 30, us, partial(bytewise, "soup.rle3", 10), rounds=1)
    for name, run in (("running", us()), ("loading and saving", ours("soup.rle3", "-g", 10, "-o", "out.rle3"))):
        bits = 8 * run.peak_bytes / 512**3
        record(f"  its peak memory, {name}", f"{bits:7.2f} bits a cell, at most 3", bits <= 3)


def lidka() -> str:
    ours("lidka", "-g", 0, "--size", "16x16", "-o", "board.pbm")
    raster = Path("board.pbm").read_bytes()[-32:]
    Path("board.pbm").write_bytes(b"P4\n16 16\n" + raster)
    return "board.pbm"


def chaos() -> None:
    against_lifelib("plane, Lidka", 1.2, lidka(), 30000, "infinite", 1)
    against_lifelib("plane, soup 1024", 1.5, board(1024, 1024), 10000, "infinite", 1)
    against_lifelib("plane, soup 4096", 2.5, board(4096, 4096), 2000, "infinite", 1)
    against_lifelib("plane, soup 4096", 4, "board.pbm", 2000, "infinite", 2)


def hashlife() -> None:
    for name, power, step in ORDERLY:
        file = golly_pattern(name)
        peer = partial(bgolly, file, 2**power, "-a", "HashLife", "-M", 8000, "-i", 2**step)
        pairs = race(f"{name} to 2^{power}", 6, partial(ours, file, "-g", 2**power), peer, rounds=3)
        our_peak, their_peak = (max(pair[side].peak_bytes for pair in pairs) / 1e6 for side in (0, 1))
        record("  its peak memory", f"{our_peak:7.0f} MB peer {their_peak:7.0f} MB", our_peak <= their_peak)


def auto() -> None:
    """The automatic choice against the fixed engine that is the better one for each workload."""

    def against(engine: str, name: str, file: object, generations: int, rounds: int) -> None:
        run = partial(ours, file, "--world", "infinite", "-g", generations)
        race(f"{name} against {engine}", 1 / 1.3, run, partial(run, "--engine", engine), rounds)

    against("sparse", "Lidka", lidka(), 30000, 15)
    against("hashlife", "Lidka", "board.pbm", 30000, 15)
    against("sparse", "soup 1024", board(1024, 1024), 10000, 15)
    against("sparse", "soup 4096", board(4096, 4096), 2000, 9)
    against("sparse", "unlimited-novelty", golly_pattern("unlimited-novelty"), 2**18, 3)
    for name, power, _ in ORDERLY:
        against("hashlife", name, golly_pattern(name), 2**power, 3)


def analysis() -> None:
    def search(threads: int) -> Run:
        return timed(PROGRAMS / "life", "search", "--soups", 50000, "--seed", 1, "--threads", threads)

    run = partial(timed, PROGRAMS / "life", "run", "lidka", "-g", 29055)
    race("analyze Lidka against our own run", 0.1, partial(timed, PROGRAMS / "life", "analyze", "lidka"), run)
    race("search 50000 soups, two threads against one", 1.8, partial(search, 2), partial(search, 1), rounds=3)


def viewer() -> None:
    """The viewer on a pseudo-terminal of 200x50, which is read as fast as it writes."""
    with Viewer("--soup", "--size", "4096x4096", "--fps", 60) as life:
        life.read_for(1)
        frames = life.read_for(3) / 3
        record("a 4096x4096 soup at --fps 60", f"{frames:7.1f} frames a second", frames >= 59)
        life.press(" ")
        life.read_for(0.5)
        busy = life.seconds_busy()
        life.read_for(2)
        record("  paused", f"{life.seconds_busy() - busy:7.2f} s of processor in 2 s", life.seconds_busy() == busy)
    with Viewer(golly_pattern("totalperiodic")) as life:
        life.read_for(0.5)
        life.press("g2^40\r")
        life.read_for(1)
        slowest = max(life.press(key) for key in "oi" * 20)
        record("a key during a giant step", f"{1000 * slowest:7.1f} ms at most", slowest <= 0.05)


def cluster() -> None:
    """Needs Open MPI, and a build with the feature: make bench GROUPS=cluster FEATURES=mpi."""
    large = ("--soup", "--seed", 1, "--size", "32768x32768")
    mpirun = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2)

    def shared(*options: object) -> Run:
        run = timed(*mpirun, PROGRAMS / "life", "run", *large, "--mpi", "--threads", 1, "--json", *options)
        return replace(run, population=json.loads(run.output)["population"])

    if "MPI_Init" not in timed("nm", "-D", PROGRAMS / "life").output:
        print("cluster: this build has no MPI")
        return
    alone = partial(ours, *large, "-g", 500, "--threads", 2)
    race("2 ranks against 2 threads, 32768x32768 to 500", 0.85, partial(shared, "-g", 500), alone, rounds=3)
    wide = ("--soup", "--seed", 1, "--size", "1000000x2000", "-g", 400, "--mpi", "--threads", 1, "--json")
    seconds = json.loads(timed(*mpirun, PROGRAMS / "life", "run", *wide).output)["seconds"]
    record("  1000 rows of a million cells each", f"{1000 * seconds / 400:7.1f} ms a generation", True)
    peak, allowed = shared("-g", 8, "-o", "out.pbm").peak_bytes, 32768**2 / 2 * 2.5 / 8 + 32e6
    record("  a rank's peak memory", f"{peak / 1e6:7.0f} MB  at most {allowed / 1e6:.0f} MB", peak <= allowed)


def files() -> None:
    """Loading and saving a soup as RLE, and the same with ten times the cells."""

    def load(side: int) -> Run:
        return ours(f"{side}.rle", "-g", 0)

    def save(side: int) -> Run:
        Path(f"{side}.rle").unlink(missing_ok=True)
        return ours("--soup", "--soup-size", f"{side}x{side}", "--seed", 1, "-g", 0, "-o", f"{side}.rle")

    save(16384)
    peer = partial(bgolly, "16384.rle", 0)
    race("load 16384x16384", 3, partial(load, 16384), peer, rounds=3)
    race("save 16384x16384, against bgolly's load", 3, partial(save, 16384), peer, rounds=3)
    for job in (save, load):
        pairs = [(job(16384), job(51811)) for _ in range(3)]
        time = statistics.median(large.seconds / small.seconds for small, large in pairs)
        peak = max(large.peak_bytes / small.peak_bytes for small, large in pairs)
        figures = f"{time:5.1f}x the time, {peak:4.1f}x the memory"
        record(f"{job.__name__} ten times the cells", figures, max(time, peak) < 13)


def frames() -> None:
    """GOL against `cp -r` of the files that it wrote."""

    def fresh(folder: str) -> str:
        shutil.rmtree(folder, ignore_errors=True)
        return folder

    def gol() -> Run:
        os.mkdir(fresh("made"))
        return timed(PROGRAMS / "GOL", shutil.copy("board.pbm", "made"), 3, "0145678", generations)

    def copy() -> Run:
        return timed("cp", "-r", "--reflink=never", "made", fresh("copied"))

    for side, generations in ((64, 5000), (2048, 60)):
        board(side, side)
        race(f"GOL {side}x{side}, {generations} frames", 0.7, gol, copy)


def cliffs() -> None:
    """Ordinary jobs against bgolly, or against a job of our own that should cost about the same."""
    for grid in ("T1000,1001", "T0,100"):
        Path("glider.rle").write_text(f"x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!\n")
        us = partial(ours, "glider.rle", "-g", 10**6)
        peer = partial(bgolly, "glider.rle", 10**6, "-a", "QuickLife", "-i", 10**6)
        race(f"a glider on {grid} to 10^6", 10, us, peer, rounds=3)

    def table(generations: int) -> Run:
        """The time is scaled to 10^5 rows."""
        run = ours("gosper-gun", "-g", generations, "-o", "gun.csv")
        return replace(run, seconds=run.seconds * 10**5 / generations, population=None)

    race("a gun's table to 10^5 against one to 10^4", 0.5, partial(table, 10**5), partial(table, 10**4), rounds=3)

    def short_run(size: str, generations: int, *options: object) -> Callable[[], Run]:
        arguments = ("--soup", "--seed", 1, "--size", size, "-g", generations, *options)
        return lambda: replace(ours(*arguments), population=None)

    reflect, flat = (short_run("4096x4096", 200, "--world", world) for world in ("reflect", "flat"))
    race("reflect against flat", 0.1, reflect, flat, rounds=3)
    tall, wide = (short_run(size, 1000, "-r", "B3/S2") for size in ("1x1000000", "1000000x1"))
    race("1x1000000 against 1000000x1", 0.3, tall, wide, rounds=3)
    for size, generations, target in (("1024x1024", 4000, 1), ("4096x4096", 2000, 1.3)):
        two, one = (short_run(size, generations, "--threads", threads) for threads in (2, 1))
        race(f"{size} to {generations}, two threads against one", target, two, one, rounds=9)


def start() -> None:
    seconds = statistics.median(ours("--soup", "--seed", 1, "-g", 100).seconds for _ in range(200))
    record("an 80x24 soup to 100, as a process", f"{1000 * seconds:7.2f} ms, at most 3", seconds <= 0.003)


def memory() -> None:
    """The peak of a run that loads, steps and saves, against 2.5 bits a cell plus 32 MB."""
    for side, world in ((4096, "torus"), (16384, "klein"), (16384, "reflect"), (65536, "torus")):
        peak = ours(board(side, side), "--world", world, "-g", 8, "-o", "out.pbm").peak_bytes
        allowed = side * side * 2.5 / 8 + 32e6
        record(f"{world} {side}x{side}", f"{peak / 1e6:7.0f} MB  at most {allowed / 1e6:.0f} MB", peak <= allowed)


GROUPS = {
    group.__name__: group
    for group in (dense, rules, families, golly_rules, space, chaos, hashlife, auto, analysis, viewer, cluster)
    + (cliffs, files, frames, start, memory)
}


def main(names: list[str]) -> None:
    if not set(names) <= set(GROUPS):
        sys.exit(f"the groups are: {' '.join(GROUPS)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names or GROUPS:
            GROUPS[name]()
    print("short of target: " + "; ".join(shortfalls) if shortfalls else "every target met")


if __name__ == "__main__":
    main(sys.argv[1:])
