"""The Balakot inputs, as they are and at the paper's size."""

from osgeo import gdal

from support.places import BALAKOT

INVENTORY = str(BALAKOT / "landslides.gpkg")
TOOL = "geohazard:landslidehazard"
PAPER_SIZE = (2178, 2603)  # 5.67 million cells


def inputs(folder=BALAKOT):
    classes = [str(folder / f"{name}.tif") for name in ("geology", "landcover")]
    return {"INVENTORY": INVENTORY, "DEM": str(folder / "dem.tif"), "CATEGORIES": classes}


def resampled(folder, size=PAPER_SIZE):
    folder.mkdir(exist_ok=True)
    for name, method in {"dem": "cubic", "geology": "near", "landcover": "near"}.items():
        gdal.Translate(
            str(folder / f"{name}.tif"),
            str(BALAKOT / f"{name}.tif"),
            width=size[0],
            height=size[1],
            resampleAlg=method,
            creationOptions=["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"],
        )
    return inputs(folder)
