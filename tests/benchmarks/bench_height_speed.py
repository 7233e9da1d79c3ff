"""The core fit beside scikit-learn's Gaussian processes, and its memory at 10,000 marks."""

import time

from . import height_peers as peers
from .harness import measure, target
from .height_data import SETS, ours, random_splits, real_set, rms_mm, window_sample


def timed(method, *arguments):
    started = time.perf_counter()
    predicted = method(*arguments)[0]
    return time.perf_counter() - started, predicted


def large_case(count):
    """Noisy marks, and a thousand places with their true values."""
    targets, truth = window_sample("ch_alps", 1000, seed=1, noise=0)
    return (*window_sample("ch_alps", count, seed=0), targets), truth


def fit_large(count):
    ours(*large_case(count)[0])


def main(folder):
    ratios = []
    for name in SETS:
        (places, values), mine, theirs = real_set(name), 0, 0
        for train, test in random_splits(places, 5):
            mine += timed(ours, places[train], values[train], places[test])[0] / 5
            theirs += timed(peers.height_process, places[train], values[train], places[test])[0] / 5
        print(f"{name}: ours {mine:.3f} s with the blunder test, theirs {theirs:.3f} s")
        ratios.append(theirs / mine)
    shown = ", ".join(f"{ratio:.1f}" for ratio in ratios)
    target("4 times faster than the height-aware process", shown, min(ratios) >= 4)

    case, truth = large_case(3000)
    (mine, predicted), (theirs, other) = timed(ours, *case), timed(peers.plain_process, *case, 0)
    print(f"3,000 marks: ours {mine:.2f} s, {rms_mm(predicted - truth):.1f} mm from the truth;")
    print(f"  the plain process without restarts {theirs:.1f} s, {rms_mm(other - truth):.1f} mm")
    target("15 times faster at 3,000 marks", f"{theirs / mine:.1f}", theirs / mine >= 15)

    seconds, megabytes = measure(fit_large, 10_000, repeats=1)
    target("10,000 marks in under 3 GB", f"{megabytes:.0f} MB, {seconds:.1f} s", megabytes < 3000)
