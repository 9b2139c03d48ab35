"""The groups that a column makes, and the periods that its dates fall into."""

import csv
import datetime

import pytest
from readers.making import excel

from c2v import C2VError
from c2v.explore import Passages, everyday, groups
from c2v.explore.groups import Grouping
from c2v.readers import notices, samples

SPRING = ["Mar 2019", "Apr 2019", "May 2019"]


def placed(values, column="when"):
    grouping = Grouping(column, values)
    return [grouping.of({column: value}) for value in values]


def table(tmp_path, **columns):
    rows = [(*cells, "The bank was shut.") for cells in zip(*columns.values(), strict=True)]
    with (tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([(*columns, "text"), *rows])
    return Passages.read(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%m/%d/%y",
        "%d/%m/%Y",
        "%d. %m. %Y",
        "%m/%d/%Y %I:%M %p",
        "%B %d, %Y at %H:%M",
        "%A, %d %B %Y",
        "%d-%b-%y",
        "%b-%y",
        "%B %Y",
        "%m/%Y",
        "%Y-%m",
        "%Y年%m月%d日",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%a %b %d %H:%M:%S +0000 %Y",
    ],
)
def test_dates_are_read_however_they_are_written(form):
    days = [datetime.datetime(2019, 5, 28, 9, 30), datetime.datetime(2019, 3, 4, 21, 5)]
    values = [day.strftime(form) for day in days]
    grouping = Grouping("when", values)
    assert grouping.is_time and grouping.names == SPRING
    assert placed(values) == ["May 2019", "Mar 2019"]


@pytest.mark.parametrize(
    ("days", "count", "first", "last"),
    [
        (7, 7, "01 Jan 1950", "07 Jan 1950"),
        (365, 12, "Jan 1950", "Dec 1950"),
        (730, 8, "Jan–Mar 1950", "Oct–Dec 1951"),
        (3_650, 10, "1950", "1959"),
        (25_000, 7, "1950–1959", "2010–2018"),
    ],
)
def test_periods_suit_the_span(days, count, first, last):
    values = [str(datetime.date(1950, 1, 1) + datetime.timedelta(day)) for day in range(days)]
    names = Grouping("when", values[::-1]).names
    assert (len(names), names[0], names[-1]) == (count, first, last)


@pytest.mark.parametrize("days", [1, 12, 13, 30, 59, 61, 400, 1_200, 5_000, 90_000, 600_000])
def test_any_span_fits_a_chart_and_keeps_its_order(days):
    ends = [str(datetime.date(2020, 2, 29) - datetime.timedelta(day)) for day in (0, days)]
    names = Grouping("when", ends).names
    assert 2 <= len(set(names)) == len(names) <= 12
    assert placed(ends) == [names[-1], names[0]]


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["2020", "1990", "1990.0"], ["1990", "2020"]),
        (["2004", "2001", "2002"], ["2001", "2002", "2003", "2004"]),
        (["2019", "2020-05-06", "March 2020"], ["2019", "2020"]),
        (["June", "february", "Mar.", "May"], ["Feb", "Mar", "Apr", "May", "Jun"]),
        (["5-Jun", "March 9th"], ["Mar", "Apr", "May", "Jun"]),
        (["23 April 1616", "1614-01-05"], ["Jan–Mar 1614", "Apr–Jun 1614"]),
    ],
)
def test_time_keeps_its_order_and_its_empty_periods(values, names):
    grouping = Grouping("when", values)
    assert grouping.is_time and grouping.names[: len(names)] == names and not grouping.note


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["novel", "news"], ["novel", "news"]),
        (["Green", "Red", "green.", "ＲＥＤ"], ["Green", "Red"]),
        (["10", "K", "2", "12", "1.0", "1"], ["1", "2", "10", "12", "K"]),
        (["0.5", "-1", "-3"], ["-3", "-1", "0.5"]),
        (["1003", "1002"], ["1002", "1003"]),
        (["11-20", "1-10"], ["1-10", "11-20"]),
        (["1990s", "1980s"], ["1980s", "1990s"]),
        (["May", "Smith", "March", "April"], ["May", "Smith", "March", "April"]),
        (["Monday", "Friday"], ["Monday", "Friday"]),
        (["10:30", "9:15"], ["9:15", "10:30"]),
        (["Room 1502", "Room 1503"], ["Room 1502", "Room 1503"]),
        (["yes", "NA", "n/a", "#N/A", "NULL", "NaN", "-", "None", "Nan"], ["yes", "None", "Nan"]),
    ],
)
def test_other_values_stay_as_they_are_with_numbers_in_order(values, names):
    grouping = Grouping("kind", values)
    assert not grouping.is_time and grouping.names == names
    assert set(placed(values)) - {None} == set(names)


def test_early_years_are_told_from_codes_by_the_columns_name():
    values = [str(number) for number in range(950, 1400, 10)]
    assert Grouping("Year written", values).names[0] == "950–999"
    assert Grouping("speaker", values).names == values


@pytest.mark.parametrize(
    "years", [(1998, 1999, 2000, 2001), (1920, 1925, 1931), (1968, 1970, 1977)]
)
def test_two_digit_years_stay_together_and_in_the_past(years):
    values = [f"3/15/{year % 100:02}" for year in years]
    assert placed(values) == list(map(str, years))
    assert str(years[-1]) in Grouping("when", values).note


def test_date_is_that_of_its_own_time_zone():
    values = ["2019-03-31T23:30:00-05:00", "2019-04-01T00:30:00+09:00", "2019-04-01 08:00 EST"]
    assert placed(values) == ["31 Mar 2019", "01 Apr 2019", "01 Apr 2019"]


def test_one_order_of_day_and_month_holds_for_a_column():
    assert placed(["25/03/2019", "01/04/2019", "2019-05-30"]) == SPRING
    assert placed(["03/25/2019", "04/01/2019", "2019-05-30"]) == SPRING
    assert not Grouping("when", ["25/03/2019", "01/04/2019"]).note


def test_doubt_about_day_and_month_is_told_if_it_matters(tmp_path):
    text = table(
        tmp_path,
        slashes=["3/5/2019", "4/6/2019", "5/7/2019"],
        dots=["5.3.2019", "6.4.2019", "7.5.2019"],
        years=["3/5/1950", "4/6/1980", "5/7/1999"],
    )
    with notices.collected() as said:
        assert groups.named(text, "Slashes").names == groups.named(text, "dots").names == SPRING
        assert groups.named(text, "years").is_time
    slashes, dots = said
    assert '"slashes"' in slashes and "month first" in slashes and "day first" in dots


@pytest.mark.parametrize("stray", ["unknown", "2019-02-30", "9999-12-31", "0001-01-01"])
def test_stray_among_dates_is_named_and_left_out(stray):
    values = ["2019-03-01", stray, "2019-04-15", "2019-05-30"]
    assert placed(values) == ["Mar 2019", None, "Apr 2019", "May 2019"]
    assert f'"{stray}"' in Grouping("when", values).note


def test_column_that_cannot_be_used_is_named_with_its_reason(tmp_path):
    codes = range(1001, 1071)
    text = table(tmp_path, id=codes, genre=["news"] * 70, age=["NA"] * 70, sex="fm" * 35)
    usable, reasons = groups.sorted_out(text)
    assert list(usable) == ["sex"] and list(reasons) == ["id", "genre", "age"]
    for column, reason in (("id", "over 60"), ("genre", 'one group, "news"'), ("age", "empty")):
        assert f'"{column}"' in reasons[column] and reason in reasons[column]
        with pytest.raises(C2VError, match=f'{reason}.*Choose from: "sex"'):
            groups.named(text, column)
    with pytest.raises(C2VError, match='no column "year"'):
        groups.named(text, "year")


@pytest.mark.parametrize("form", ["mm-dd-yy", "d/m/yy h:mm", "dd/mm/yyyy", "mmm-yy", "d mmmm yyyy"])
def test_workbook_gives_its_cells_own_dates_whatever_they_show(tmp_path, form):
    rows = [[(datetime.date(1919, month, 1), form), "It was shut."] for month in (5, 3)]
    (tmp_path / "a.xlsx").write_bytes(excel(A=[["date", "text"], *rows]))
    grouping = groups.named(Passages.read(tmp_path / "a.xlsx"), "date")
    assert grouping.names == ["Mar 1919", "Apr 1919", "May 1919"] and not grouping.note


def test_workbook_with_an_east_asian_date_format_gives_dates(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["date", "text"], [43529, "It was shut."], [43610, "It was open."]):
        book.active.append(row)
    for cell in ("A2", "A3"):
        book.active[cell].number_format = "0"
        book.active[cell]._style.numFmtId = 31
    book.save(tmp_path / "a.xlsx")
    assert groups.named(Passages.read(tmp_path / "a.xlsx"), "date").names == SPRING


def test_speeches_know_their_year_president_and_party(tmp_path, monkeypatch):
    for name in ("1790-Washington-1", "1888-Cleveland-1"):
        (tmp_path / f"{name}.txt").write_text("The tariff is high.")
    monkeypatch.setattr(samples, "speeches", lambda: tmp_path)
    for text in (everyday.speeches(), everyday.speeches()):  # the second is from the cache
        known = text.uses(text.find("tariff"))[1].about
        assert known == {"year": "1888", "president": "Grover Cleveland", "party": "Democratic"}
    with pytest.raises(C2VError, match="Give several files"):
        groups.named(everyday.everyday(), "year")
