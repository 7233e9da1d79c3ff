"""Zip the plugin under the folder name that QGIS imports: package.py ZIP"""

import sys
import zipfile
from pathlib import Path

SHIPPED = (
    *("__init__.py", "metadata.txt", "LICENSE", "README.md", "CHANGELOG.md"),
    *("algorithms", "geohazard_plugin", "resources"),
)

target = Path(sys.argv[1])
target.parent.mkdir(parents=True, exist_ok=True)
with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
    for top in map(Path, SHIPPED):
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if path.is_file() and not any(part.startswith((".", "__pyc")) for part in path.parts):
                archive.write(path, "geohazard" / path)
print(target)
