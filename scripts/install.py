"""Unpack the plugin into a QGIS profile and enable it there: install.py ZIP PROFILE"""

import os
import shutil
import sys
import zipfile
from pathlib import Path

from qgis.PyQt.QtCore import QCoreApplication, QSettings, QStandardPaths

archive, profile_name = sys.argv[1:]
QCoreApplication.setOrganizationName("QGIS")
QCoreApplication.setApplicationName("QGIS3")
usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
profile = Path(os.environ.get("QGIS_CUSTOM_CONFIG_PATH", usual), "profiles", profile_name)
plugin = profile / "python" / "plugins" / "geohazard"
if plugin.is_symlink() or (plugin / ".git").exists():
    sys.exit(f"{plugin} is a checkout or a link to one. Remove it yourself to install the zip.")
shutil.rmtree(plugin, ignore_errors=True)
with zipfile.ZipFile(archive) as contents:
    contents.extractall(plugin.parent)
settings = QSettings(str(profile / "QGIS" / "QGIS3.ini"), QSettings.Format.IniFormat)
settings.setValue("PythonPlugins/geohazard", True)
settings.sync()
print(f"Installed and enabled: {plugin}")
