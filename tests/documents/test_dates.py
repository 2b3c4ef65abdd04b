from datetime import date

import pytest

from lusr_core.documents.dates import read_dates
from lusr_core.errors import InputError


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-25", "2024-03-25T23:30:00-08:00", "2024-03-25 00:00:00", "2024/3/25", "20240325", "'2024-03-25"),
        *("25/03/2024", "3/25/24 9:15 PM", "25.03.2024", "25-Mar-24", "March 25th, 2024", "20240325T101500Z"),
        *("Mon Mar 25 20:19:24 +0000 2024", 45376, "45376,5", 1711368000, 1711368000.0, 1711368000000),
    ],
)
def test_every_spelling_is_one_day(cell):
    assert read_dates([cell]) == [date(2024, 3, 25)]


@pytest.mark.parametrize("cell", [None, "", "n/a", "5", "March 25", "maybe", "3 days ago", "2024-02-30", "0000-00-00"])
def test_what_names_no_day_has_none(cell):
    assert read_dates([cell]) == [None]


def test_the_column_settles_the_order():
    assert read_dates(["01/02/2024", "13/02/2024"])[0] == date(2024, 2, 1)
    assert read_dates(["01/02/2024", "02/13/2024"])[0] == date(2024, 1, 2)
    assert read_dates(["01/02/2024"], day_first=False) == [date(2024, 1, 2)]
    with pytest.raises(InputError, match="01/02/2024 has the day or the month first"):
        read_dates(["01/01/2024", "01/02/2024"])
    with pytest.raises(InputError, match="two orders, as in 13/02/2024 and 02/13/2024"):
        read_dates(["13/02/2024", "02/13/2024"])
