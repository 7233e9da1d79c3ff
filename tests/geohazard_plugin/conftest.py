import pytest

from geohazard import classFactory
from support.layers import AreaFiles


@pytest.fixture(scope="session", autouse=True)
def plugin(qgis_app, qgis_processing):
    loaded = classFactory(None)
    loaded.initGui()
    yield loaded
    loaded.unload()


@pytest.fixture
def files(area, tmp_path):
    return AreaFiles(area, tmp_path)
