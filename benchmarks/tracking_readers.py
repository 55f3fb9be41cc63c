"""Reading a whole simulated match in each provider's layout, beside fast-forward.

    python benchmarks/tracking_readers.py [--minutes 95] [--build] [--pack gz] [--keep FOLDER] [PROVIDER ...]

Each reader runs in a process of its own. Its first reading is checked against the game that was written, and is timed
with its imports; the best of the later ones is the time compared. Both keep dead balls and the provider's own ends.

With --build, the match is also added to a home and built. What it adds to a build is the best time of that, less the
best time that a match of six seconds takes in the same way. It is the home's first whole match, so the value of the
pitch is learned from it too. --keep has the files written once, for several runs.
"""

import argparse
import bz2
import gzip
import multiprocessing
import pickle
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tracked_games import built, played_game, writers

# The peer's name for each provider, and the frames a second that it has.
PROVIDERS = {
    "tracab": ("tracab", 25),
    "secondspectrum": ("secondspectrum", 25),
    "sportec": ("sportec", 25),
    "pff": ("gradientsports", 25),
    "skillcorner": ("skillcorner", 10),
}
PACKERS = {"gz": partial(gzip.open, compresslevel=6), "bz2": bz2.open}
SHORT_MINUTES = 0.1


def written(scratch: Path, provider: str, minutes: float, number: int, pack: str | None) -> tuple[list[Path], Path]:
    """The match's files, with the tracking last, and a file with its game."""
    folder = scratch / f"simulated_{provider}-{minutes:g}-{number}-{pack}"
    if not (record := folder.with_name(f"{folder.name}.pickle")).exists():
        game = replace(played_game(minutes, PROVIDERS[provider][1], seed=number), match_id=number)
        files = writers.write(folder, getattr(writers, provider)(game))
        if pack:
            plain, files[-1] = files[-1], Path(f"{files[-1]}.{pack}")
            with plain.open("rb") as source, PACKERS[pack](files[-1], "wb") as target:
                shutil.copyfileobj(source, target)
            plain.unlink()
        record.write_bytes(pickle.dumps((files, game)))
    return pickle.loads(record.read_bytes())[0], record


def footy(provider: str, files: list[Path]) -> object:
    from footy_dagster.sources.tracking.catalogue import find_matches
    from footy_dagster.sources.tracking.readers import read_match

    (match,), _ = find_matches(files)
    return read_match(match)


def check_footy(match, game: writers.Game) -> None:
    np.testing.assert_allclose(match.seconds, game.step / game.rate, atol=1e-6)
    assert np.abs(match.positions - (52.5, 34) - game.places).max() < 1e-4
    assert np.abs(match.ball - (52.5, 34) - game.ball).max() < 1e-4
    assert np.array_equal(match.possession == 1, game.home_ball)
    assert match.in_play is None or np.array_equal(match.in_play, game.alive)


def peer(provider: str, files: list[Path]) -> object:
    import fastforward

    *others, tracking = map(str, files)
    return getattr(fastforward, PROVIDERS[provider][0]).load_tracking(tracking, *others, only_alive=False).tracking


def check_peer(rows, game: writers.Game) -> None:
    """It turns some periods round, so only distances from the centre line are compared."""
    assert len(rows) == game.places.size // 2 + len(game.ball), len(rows)
    expected = np.abs(game.places[..., 0]).sum() + np.abs(game.ball[:, 0]).sum()
    np.testing.assert_allclose(np.abs(rows["x"].to_numpy()).sum(dtype=float), expected, rtol=1e-5)


def measure(read, check, provider: str, files: list[Path], record: Path, repeats: int) -> list[float]:
    """Seconds for the first reading, the best seconds and processor seconds of the others, and the peak in GB."""
    start = time.perf_counter()
    result = read(provider, files)
    first = time.perf_counter() - start
    # The kernel's count for this process alone: getrusage starts from the parent's.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**20
    check(result, pickle.loads(record.read_bytes())[1])
    del result
    times = []
    for _ in range(repeats):
        start, used = time.perf_counter(), time.process_time()
        read(provider, files)
        times.append((time.perf_counter() - start, time.process_time() - used))
    return [first, *np.min(times, axis=0), peak]


def compare_builds(scratch: Path, provider: str, files: list[Path], record: Path, given, theirs: list[float]) -> str:
    from build import timed  # not at the top, where the readers' processes would get them before their clocks start
    from checks import require

    from footy_dagster.storage.home import Home
    from footy_dagster.storage.snapshots import connect

    first, short = (written(scratch, provider, SHORT_MINUTES, number, given.pack)[0] for number in (1, 2))
    with tempfile.TemporaryDirectory(dir=scratch) as root:
        home, before, results = Home.at(Path(root, "home")), Path(root, "before"), []
        timed(home, "add", *first)
        built(home)
        home.root.rename(before)
        for added in (short, files) * given.build_repeats:
            shutil.rmtree(home.root, ignore_errors=True)
            shutil.copytree(before, home.root, symlinks=True)
            timed(home, "add", *added)
            results.append(built(home))
        with connect(home) as warehouse:
            [(count,)] = warehouse.sql(f"select count(*) from positions where match_id like '{provider}%7'").fetchall()
    require(count == pickle.loads(record.read_bytes())[1].places.size // 2, "every position must be published")
    short, whole = (np.min(results[start::2], axis=0)[:2] for start in (0, 1))
    pairs = ("{:.1f}, {:.1f}".format(*pair) for pair in (whole, whole - short, (whole - short) / theirs))
    return f"| {provider} | {' | '.join(pairs)} | {np.max(results, axis=0)[2]:.2f} |"


def main(given, scratch: Path) -> None:
    builds = []
    print("Each pair is Footy, fast-forward.\n")
    print("| Provider | MB | Seconds | Times as fast | Processor seconds | First reading, seconds | Peak GB |")
    print("|---|---|---|---|---|---|---|")
    for provider in given.providers:
        footy(provider, written(scratch, provider, SHORT_MINUTES, 1, given.pack)[0])
        (files, record), results = written(scratch, provider, given.minutes, 7, given.pack), []
        for read, check in ((footy, check_footy), (peer, check_peer)):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                results.append(pool.submit(measure, read, check, provider, files, record, given.repeats).result())
        first, best, used, peak = (f"{ours:.2f}, {theirs:.2f}" for ours, theirs in zip(*results, strict=True))
        size, ratio = files[-1].stat().st_size / 1e6, results[1][1] / results[0][1]
        print(f"| {provider} | {size:.0f} | {best} | {ratio:.1f} | {used} | {first} | {peak} |", flush=True)
        if given.build:
            builds.append(compare_builds(scratch, provider, files, record, given, results[1][1:3]))
    if builds:
        print("\nEach pair is seconds, processor seconds.\n")
        print("| Provider | The build | What the match adds | Times fast-forward's loading | Peak GB |")
        print("|---|---|---|---|---|", *builds, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("providers", nargs="*", default=list(PROVIDERS))
    parser.add_argument("--minutes", type=float, default=95)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--build", action="store_true")
    parser.add_argument("--build-repeats", type=int, default=2)
    parser.add_argument("--pack", choices=list(PACKERS))
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(arguments, (arguments.keep or Path(temporary)).resolve())
