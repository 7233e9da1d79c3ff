import pytest

from geohazard.algorithms.landslide.inventory import Inventory
from geohazard.algorithms.landslide.sampling import draw_sample
from support.areas import stack_of


@pytest.fixture(scope="session")
def sample(area):
    return draw_sample(stack_of(area), Inventory.of(area.landslides, area.grid))
