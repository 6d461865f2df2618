"""The English Wikipedia's ``convert``."""

import re

from sasgrade_jobs.wikipedia.markup.arguments import Arguments
from sasgrade_jobs.wikipedia.markup.holes import LOST
from sasgrade_jobs.wikipedia.markup.quantities import amount_of, number, with_decimals

_UNIT_TABLE = """
m metre | km kilometre | cm centimetre | mm millimetre | um micrometre | μm micrometre | nm nanometre
mi mile | smi statute mile | nmi nautical mile | yd yard | ft foot, feet | in inch, inches | fathom fathom
ly light-year | pc parsec | AU astronomical unit | au astronomical unit | ha hectare | acre acre
m2 square metre | km2 square kilometre | cm2 square centimetre | sqmi square mile | sqkm square kilometre
sqft square foot, square feet | ft2 square foot, square feet | sqin square inch, square inches | mi2 square mile
m3 cubic metre | km3 cubic kilometre | cm3 cubic centimetre | cc cubic centimetre | cumi cubic mile
cuft cubic foot, cubic feet | ft3 cubic foot, cubic feet | cuin cubic inch, cubic inches | cuyd cubic yard
L litre | l litre | ml millilitre | mL millilitre | USgal US gallon | impgal imperial gallon | oilbbl barrel
kg kilogram | g gram | mg milligram | t tonne | MT metric ton | LT long ton | ST short ton
lb pound | lbs pound | oz ounce | ozt troy ounce | st stone, stone | carat carat
km/h kilometre per hour, kilometres per hour | kph kilometre per hour, kilometres per hour | kn knot | knot knot
mph mile per hour, miles per hour | m/s metre per second, metres per second | ft/s foot per second, feet per second
km/s kilometre per second, kilometres per second | m3/s cubic metre per second, cubic metres per second
cuft/s cubic foot per second, cubic feet per second | PD inhabitant
W watt | kW kilowatt | MW megawatt | GW gigawatt | hp horsepower, horsepower | shp shaft horsepower, shaft horsepower
J joule | kJ kilojoule | MJ megajoule | kWh kilowatt-hour | cal calorie | kcal kilocalorie
N newton | kN kilonewton | lbf pound-force, pounds-force | Pa pascal | kPa kilopascal | hPa hectopascal
MPa megapascal | GPa gigapascal | bar bar | mbar millibar | atm standard atmosphere
psi pound per square inch, pounds per square inch | s second | min minute | h hour | d day
"""
_UNITS = {
    code: (names.split(", ")[0], names.split(", ")[1] if ", " in names else f"{names}s")
    for entry in re.split(r" \| |\n", _UNIT_TABLE.strip())
    for code, names in [entry.split(" ", 1)]
}
_DEGREES = {"C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F"}
_SCALES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}
_RANGES = {"-": "–", "–": "–", "x": " by ", "×": " by ", "+/-": " ± ", "±": " ± ", ",": ", "} | {
    sign: f" {sign.removesuffix('(-)')} " for sign in ("to", "to(-)", "and", "and(-)", "or", "by", "to about")
}
_SYMBOLS = {
    "PD": "",
    "sqmi": "sq mi",
    "sqft": "sq ft",
    "sqin": "sq in",
    "sqkm": "km2",
    "cuft": "cu ft",
    "cuin": "cu in",
}
_FRACTION = re.compile(r"(?:([-−]?\d+)[+-])?(\d+)//?(\d+)")
_NUMBER = re.compile(r"[-−+]?[\d.,][\d.,/+e]*")


def convert(call: Arguments) -> str:
    """The measurement as its author gave it. The conversion in brackets adds no word."""
    values = call.unnamed
    if not values:
        return ""
    amount, at = [_amount(values[0])], 1
    while at + 1 < len(values) and values[at] in _RANGES:
        amount += [_RANGES[values[at]], _amount(values[at + 1])]
        at += 2
    code, *rest = values[at:] or [""]
    printed = _measurement("".join(amount), code, call)
    if len(rest) > 1 and _NUMBER.fullmatch(rest[0]) and rest[1] in _UNITS:
        printed += " " + _measurement(_amount(rest[0]), rest[1], call)  # 6 feet 2 inches
    return printed


def density(call: Arguments) -> str:
    """From a population, an area and its unit."""
    people, area = amount_of(call[1]), amount_of(call[2])
    if people is None or not area:
        return LOST
    return f"{with_decimals(people / area, call['prec'], call.language)}/{_SYMBOLS.get(call[3], call[3])}"


def _amount(typed: str) -> str:
    if fraction := _FRACTION.fullmatch(typed):
        return f"{fraction[1] or ''} {fraction[2]}/{fraction[3]}".strip()
    return number(typed)


def _measurement(amount: str, code: str, call: Arguments) -> str:
    if (scaled := re.fullmatch(r"(e\d+)(.+)", code)) and scaled[1] in _SCALES:
        amount, code = f"{amount} {_SCALES[scaled[1]]}", scaled[2]
    names = _names(code)
    if names is None or call.template == "cvt" or call["abbr"] in ("on", "in", "yes"):
        symbol = _DEGREES.get(code) or "/".join(_SYMBOLS.get(part, part) for part in code.split("/"))
        return amount + symbol if symbol.startswith("/") else f"{amount} {symbol}"
    is_adjective = call["adj,sing"] in ("on", "mid")
    is_at_most_one = amount == "1" or re.fullmatch(r"\d+/\d+", amount)
    name = names[0] if is_at_most_one or is_adjective else names[1]
    if call["sp"] == "us":
        name = name.replace("metre", "meter").replace("litre", "liter")
    return f"{amount}{'-' if is_adjective else ' '}{name}"


def _names(code: str) -> tuple[str, str] | None:
    """In the singular and the plural. A density or a rate is named by its two units."""
    above, _, below = code.partition("/")
    if code in _UNITS or below not in _UNITS or (above and above not in _UNITS):
        return _UNITS.get(code)
    singular, plural = (f"{name} per {_UNITS[below][0]}".strip() for name in _UNITS.get(above, ("", "")))
    return singular, plural
