"""Run the named benchmarks, or all of them. Exits with 1 if a target is missed."""

import importlib
import os
import pkgutil
import platform
import sys
import tempfile
from pathlib import Path

from support.places import DATA

from . import harness

names = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]
if not DATA.is_dir():
    sys.exit("The benchmarks need the real data in ../shared/data.")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or names:
    benchmark = importlib.import_module(f".bench_{name}", __package__)
    print(f"\n## {name}: {benchmark.__doc__.splitlines()[0]}\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        benchmark.main(Path(folder))
print(f"\nTargets missed: {', '.join(harness.MISSED) or 'none'}")
sys.exit(bool(harness.MISSED))
