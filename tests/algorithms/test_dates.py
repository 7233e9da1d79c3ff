import pytest

from geohazard.algorithms.dates import periods_of
from geohazard.algorithms.errors import InputError


@pytest.mark.parametrize(
    ("values", "first", "last"),
    [
        ([2005.0], "2005-01-01", "2005-12-31"),
        (["2004-02"], "2004-02-01", "2004-02-29"),
        (["2005/10/8 08:50"], "2005-10-08", "2005-10-08"),
        ([20051008], "2005-10-08", "2005-10-08"),
        (["2005年10月8日"], "2005-10-08", "2005-10-08"),
        (["08.10.2005", "25.10.2005"], "2005-10-08", "2005-10-08"),
        (["10/08/2005", "10/25/2005"], "2005-10-08", "2005-10-08"),
        ([None], "NaT", "NaT"),
    ],
)
def test_dates_as_people_write_them(values, first, last):
    assert [str(days[0]) for days in periods_of(values, "date")] == [first, last]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["03/04/2021", "05/06/2021"], "day or the month first"),
        (["2005", "2005-13-01"], 'row 2: "2005-13-01" is not'),
        (["spring"], "is not a year"),
    ],
)
def test_doubtful_dates_are_refused(values, message):
    with pytest.raises(InputError, match=message):
        periods_of(values, "date")
