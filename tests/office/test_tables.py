"""Every table sorts, searches and selects several rows."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt

from tellmark.gui.row_order import sort_key
from tellmark.gui.tables import Column, Table


@pytest.fixture
def table(qtbot):
    made = Table(
        "Rows",
        [
            Column("Id", lambda row: row[0], 60),
            Column("Name", lambda row: row[1], edit=lambda row, text: (row[0], text)),
        ],
    )
    qtbot.addWidget(made)
    made.resize(600, 300)
    made.show()
    made.set_rows([("P10", "Zoë"), ("P2", "Ann"), ("P1", "Émile")])
    return made


def shown(table):
    return [table.rows[at][0] for at in table.source.shown]


def click_header(qtbot, table):
    qtbot.mouseClick(
        table.horizontalHeader().viewport(), Qt.MouseButton.LeftButton, pos=QPoint(9, 9)
    )
    qtbot.waitUntil(lambda: not table.busy, timeout=60_000)


def test_the_order_of_cells():
    cells = [-3, -0.5, 1e-07, "0.25", "0.5", 2, "10", "12%", "1,200", "a2", "A10", "É", "z", None]
    assert sorted(random.Random(1).sample(cells, len(cells)), key=sort_key) == cells


def test_three_clicks_sort_up_down_and_as_given_and_keep_the_selection(qtbot, table):
    table.selectRow(1)
    table.select_rows([0, 1])
    for expected in (["P1", "P2", "P10"], ["P10", "P2", "P1"], ["P10", "P2", "P1"]):
        click_header(qtbot, table)
        assert shown(table) == expected
        assert table.current == ("P2", "Ann")
        assert sorted(table.selected) == [("P10", "Zoë"), ("P2", "Ann")]
    assert table.horizontalHeader().sortIndicatorSection() == -1


def test_typing_searches_whatever_the_accents(qtbot, table):
    qtbot.keyClicks(table, "e")
    qtbot.keyClicks(table.search, "mil")
    assert table.search.isVisible()
    assert (shown(table), table.current) == (["P1"], ("P1", "Émile"))
    table.source.setData(table.source.index(0, 1), "Emil")
    assert table.rows[2] == ("P1", "Emil")
    table.selectRow(0)
    assert (table.search.text(), table.current) == ("", ("P10", "Zoë"))


def test_a_long_list_is_arranged_in_slices(qtbot, table):
    numbers = random.Random(1).sample(range(9_000), 9_000)
    click_header(qtbot, table)
    table.search.setText("odd")
    table.set_rows([(f"P{n}", "odd" if n % 2 else "even") for n in numbers[:6_000]])
    table.add_rows([(f"P{n}", "odd" if n % 2 else "even") for n in numbers[6_000:]])
    table.selectRow(numbers.index(77))
    assert table.busy
    qtbot.waitUntil(lambda: not table.busy, timeout=60_000)
    assert shown(table) == [f"P{n}" for n in range(1, 9_000, 2)]
    assert table.current == ("P77", "odd")


def test_a_column_widens_to_its_ids(table):
    table.set_rows([("JOURNAL-2027-00123.R1", "Ann")])
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("JOURNAL-2027-00123.R1")


def test_a_search_that_goes_on_sees_edited_added_and_new_rows(table):
    table.search.setText("a")
    assert shown(table) == ["P2"]
    table.source.setData(table.source.index(0, 1), "Abe")
    table.add_rows([("P3", "Abigail")])
    table.search.setText("ab")
    assert shown(table) == ["P2", "P3"]
    table.set_rows([("P4", "Bo"), ("P5", "Abdul")])
    assert shown(table) == ["P5"]
