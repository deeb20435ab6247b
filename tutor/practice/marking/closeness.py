"""When a typed number counts as a given value."""

from tutor.practice.answers import Reading
from tutor.practice.marking.replay import Value

SPREAD = 2.5  # noises: beyond the worst case of six roundings, and very unlikely for more
FINE = 1.5e-4  # a last digit below this is the fourth decimal or later


def gap(reading: Reading, value: float) -> float:
    """The distance, without floating point's own error. Infinite from a value that is not a number."""
    distance = abs(reading.value - value)
    return max(0.0, distance - 1e-12 - 1e-11 * abs(value)) if distance < 1e308 else float("inf")


def is_exactly(reading: Reading, value: float) -> bool:
    return abs(reading.value - value) <= 1e-9 * abs(value) + (0 if reading.value else 1e-14)


def has_every_digit(reading: Reading, value: float) -> bool:
    return gap(reading, value) <= reading.unit / 2 or is_exactly(reading, value)


def tolerance(reading: Reading, expected: Value) -> float:
    """The last digit may be rounded, or from the third decimal on just cut off."""
    return reading.unit * (0.999 if reading.decimals >= 3 else 0.5) + SPREAD * expected.noise


def fits(reading: Reading, expected: Value) -> bool:
    """Whether work carried at four decimals could end in this answer."""
    if abs(expected.value) < 1e-12:  # the allowance for floating point would swamp it
        return abs(reading.value - expected.value) <= tolerance(reading, expected) + 1e-14
    return gap(reading, expected.value) <= tolerance(reading, expected)


def misses_clearly(reading: Reading, value: float) -> bool:
    """By more than two in the last digit."""
    return gap(reading, value) > 2 * reading.unit + reading.slack


def differ(one: Value, other: Value) -> bool:
    return not abs(one.value - other.value) <= 1e-9 * abs(one.value) + 1e-14
