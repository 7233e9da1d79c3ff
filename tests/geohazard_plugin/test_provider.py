import gc
import json
import os
import subprocess
import sys
import zipfile

from qgis.core import QgsApplication, QgsProcessingContext

from geohazard.geohazard_plugin.provider import TOOLS
from support.places import ROOT


def test_every_tool_is_listed_with_help_and_survives_a_reload(plugin):
    registry = QgsApplication.processingRegistry()
    plugin.unload()
    assert registry.providerById("geohazard") is None
    plugin.initGui()
    tools = registry.providerById("geohazard").algorithms()
    assert len(tools) == len(TOOLS)
    for tool in tools:
        assert tool.shortHelpString().startswith("<p>")
        assert all(parameter.help() for parameter in tool.parameterDefinitions())


def test_a_run_lets_go_of_its_inputs_at_once(files):
    def contexts():
        return sum(isinstance(held, QgsProcessingContext) for held in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = contexts()
        files.run()
        assert contexts() == before
    finally:
        gc.enable()


def test_the_zip_runs_from_qgis_process_under_any_name_without_scikit_learn(tmp_path):
    archive, plugins = tmp_path / "plugin.zip", tmp_path / "插件"
    subprocess.run([sys.executable, "scripts/package.py", archive], cwd=ROOT, check=True)
    with zipfile.ZipFile(archive) as contents:
        assert {"geohazard/metadata.txt", "geohazard/LICENSE"} <= set(contents.namelist())
        assert not [name for name in contents.namelist() if "pyc" in name or "tests" in name]
        contents.extractall(plugins)
    (plugins / "geohazard").rename(plugins / "geohazard-main")
    for name in ("sklearn", "algorithms"):
        (plugins / f"{name}.py").write_text("raise ImportError('not ours')")
    environment = {k: v for k, v in os.environ.items() if k != "LANG" and not k.startswith("LC_")}
    environment |= {"QGIS_CUSTOM_CONFIG_PATH": str(tmp_path), "QGIS_PLUGINPATH": str(plugins)}

    def qgis_process(*arguments, **inputs):
        request = json.dumps({"inputs": inputs})
        options = {"env": environment, "capture_output": True, "text": True, "cwd": tmp_path}
        return subprocess.run(["qgis_process", *arguments], input=request, check=False, **options)

    assert qgis_process("plugins", "enable", "geohazard-main").returncode == 0
    assert qgis_process("run", "geohazard:sampledata", "-", OUTPUT="样例").returncode == 0
    assert all(path.name.startswith("synthetic") for path in (tmp_path / "样例").iterdir())
    inputs = {"INVENTORY": "样例/synthetic_landslides.gpkg", "OUTPUT": "结果/危险性.tif"}
    command = ("run", "geohazard:landslidehazard", "-")
    refused = qgis_process(*command, **inputs)
    assert refused.returncode == 1
    assert "no factors" in refused.stderr
    assert "Traceback" not in refused.stderr
    done = qgis_process(*command, **inputs, DEM="样例/synthetic_dem.tif", REPORT="结果/报告.html")
    assert json.loads(done.stdout)["results"]["AUC"] > 0.7
    assert (tmp_path / "结果" / "报告.html").stat().st_size > 100_000
