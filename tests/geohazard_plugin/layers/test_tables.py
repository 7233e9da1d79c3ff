import pytest
from qgis.core import QgsProcessingContext, QgsVectorLayer

from geohazard.geohazard_plugin.layers.styles import LegendEntry, class_style
from geohazard.geohazard_plugin.layers.table_output import write_table
from geohazard.geohazard_plugin.layers.tables import Column, Table
from geohazard.geohazard_plugin.layers.vectors import VectorInput
from support.files import read_vector


def source(path, text):
    path.write_text(text)
    return VectorInput(QgsVectorLayer(str(path)), QgsProcessingContext(), print)


@pytest.mark.parametrize("fids", [(1, 1, 1), (9, 2, 5)])
@pytest.mark.parametrize("ending", ["gpkg", "shp"])
def test_every_row_and_column_survives_in_order(tmp_path, fids, ending):
    rows = "".join(f'"POINT ({n} 0)",{fid},mine{n}\n' for n, fid in enumerate(fids))
    (tmp_path / "in.csvt").write_text("WKT,Integer,String")
    table = Table(
        [Column("grade", int, [3, None, 1])],
        source=source(tmp_path / "in.csv", "WKT,fid,Grade\n" + rows),
        style=class_style("grade", [LegendEntry(3, "High", (255, 0, 0))]),
    )
    write_table(table, tmp_path / f"out.{ending}")
    points, written = read_vector(tmp_path / f"out.{ending}")
    assert [point.x for point in points] == [0, 1, 2]
    assert [(row["fid"], row["Grade"], row["grade_2"]) for row in written] == [
        (fids[0], "mine0", 3),
        (fids[1], "mine1", None),
        (fids[2], "mine2", 1),
    ]
    layer = QgsVectorLayer(str(tmp_path / f"out.{ending}"))
    assert layer.renderer().classAttribute() == "grade_2"


def test_a_comma_is_the_decimal_mark_in_a_semicolon_file(tmp_path):
    table = source(tmp_path / "in.csv", "name;depth\na;1,234\nb;\n")
    depths = table.numbers("depth", table.columns(["depth"])[0])
    assert depths == pytest.approx([1.234, float("nan")], nan_ok=True)
