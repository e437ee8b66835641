"""The spellings of units, and their sizes."""

from decimal import Decimal


def _table(sizes: dict[str, str]) -> dict[str, Decimal]:
    return {name: Decimal(size) for names, size in sizes.items() for name in names.split()}


SECONDS = _table(
    {
        "s sec secs second seconds": "1",
        "m min mins minute minutes": "60",
        "h hr hrs hour hours": "3600",
        "d day days": "86400",
        "week weeks": "604800",
    }
)
METRES = _table(
    {
        "mm millimeter millimeters millimetre millimetres": "0.001",
        "cm centimeter centimeters centimetre centimetres": "0.01",
        "in inch inches": "0.0254",
        "ft foot feet": "0.3048",
        "yd yard yards": "0.9144",
        "m meter meters metre metres": "1",
        "km kms kilometer kilometers kilometre kilometres": "1000",
        "mi mile miles": "1609.344",
    }
)
_GRAMS = _table(
    {
        "g gram grams": "1",
        "kg kgs kilo kilos kilogram kilograms": "1000",
        "oz ounce ounces": "28.35",
        "lb lbs pound pounds": "453.6",
    }
)
_LITRES = _table({"ml milliliter milliliters millilitre millilitres": "0.001", "l liter liters litre litres": "1"})
_OTHERS = _table({"% percent pct": "1", "w watt watts": "2", "gb gigabyte gigabytes": "3", "v volt volts": "4"})

DOLLARS = {"$", "us$", "usd", "dollar", "dollars", "bucks", "us"}
CENTS = {"¢", "cent", "cents"}
OTHER_CURRENCIES = set(
    "€ £ ¥ eur euro euros gbp pounds pence cad canadian aud australian nzd hkd sgd mxn jpy yen inr rupees chf francs"  # noqa: SIM905
    " cny yuan pesos".split()
)
MULTIPLIERS = set(
    "k hundred hundreds thousand thousands million millions billion bn dozen dozens grand half halves third thirds"  # noqa: SIM905
    " quarter quarters tenths point".split()
)


def same_unit(word: str, unit: str) -> bool:
    if word.removesuffix("s") == unit.removesuffix("s"):
        return True
    tables = (METRES, SECONDS, _GRAMS, _LITRES, _OTHERS)
    table = next((table for table in tables if unit in table), {})
    return word in table and table[word] == table[unit]


def is_measure(word: str) -> bool:
    return any(word in table for table in (METRES, SECONDS, _GRAMS, _LITRES, _OTHERS))
