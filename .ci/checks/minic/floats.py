"""Writes the input of echo.mc: the floats that are hard to print, and a sample of the rest."""

import random
import struct

INFINITY = 0x7F800000


def bits(value: float) -> int:
    return int.from_bytes(struct.pack(">f", value), "big")


def numeral(pattern: int) -> str:
    return f"{struct.unpack('>f', pattern.to_bytes(4, 'big'))[0]:.9e}"


def patterns() -> list[int]:
    chance = random.Random(1)
    # Below a power of two the floats are closer together. At a power of ten the notation changes.
    powers = [bits(2.0**power) for power in range(-149, 128)] + [bits(10.0**power) for power in range(-45, 39)]
    edges = [pattern + step for pattern in powers for step in (-1, 0, 1)] + [INFINITY - 1]
    # A short binary fraction can lie halfway between two shortest numerals.
    ties = [bits(chance.randrange(1 << 24) / 2 ** chance.randrange(1, 12)) for _ in range(5000)]
    positive = edges + ties + [chance.randrange(INFINITY) for _ in range(5000)]
    return positive + [pattern | 1 << 31 for pattern in positive]


if __name__ == "__main__":
    numerals = [numeral(pattern) for pattern in patterns()]
    print(len(numerals), *numerals, sep="\n")
