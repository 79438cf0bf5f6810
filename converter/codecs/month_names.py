"""Months by name, and dates that name only a month or a year."""

import re
from datetime import date

# English, German, French, Spanish, Portuguese, Italian, Dutch and Russian, as web frameworks print them in a date.
_NAMES = (
    "january januar jänner janvier enero janeiro gennaio januari января",
    "february februar février fevrier febrero fevereiro febbraio februari февраля",
    "march märz maerz mrz mars marzo março maart mrt марта",
    "april avril abril aprile апреля",
    "may mai mayo maio maggio mei мая",
    "june juni juin junio junho giugno июня",
    "july juli juillet julio julho luglio июля",
    "august août aout agosto augustus августа",
    "september septembre septiembre setiembre setembro settembre сентября",
    "october oktober octobre octubre outubro ottobre октября",
    "november novembre noviembre novembro ноября",
    "december dezember décembre decembre diciembre dezembro dicembre декабря",
)


def month_named(word: str) -> int | None:
    """Return the month with this name, or the only one whose name begins so."""
    start = f" {word.lower()}"
    months = [number for number, names in enumerate(_NAMES, 1) if start in f" {names}"]
    return months[0] if len(months) == 1 else None


def period_of(text: str) -> tuple[date, date] | None:
    """Return the first and the last day of a year or a month, such as 2024, 2024-03, 03/2024 or March 2024."""
    year = r"(?P<year>[1-9]\d{3})"
    found = re.fullmatch(rf"{year}(?:[-/](?P<month>\d\d?)(?:-00)?)?", text, re.ASCII)
    found = found or re.fullmatch(rf"(?P<month>[0-9]{{1,2}}|[^\W\d_]{{3,12}})[-/., ]+{year}", text)
    if not found:
        return None
    number = int(found["year"])
    name = found["month"]
    if name in (None, "00"):
        return date(number, 1, 1), date(number, 12, 31)
    month = int(name) if name.isdecimal() else month_named(name)
    if not month or month > 12:
        return None
    from calendar import monthrange

    return date(number, month, 1), date(number, month, monthrange(number, month)[1])
