Placed = tuple[int, "Placed"] | None


def safe(column: int, distance: int, placed: Placed) -> bool:
    if placed is None:
        return True
    other, rest = placed
    return (
        other != column
        and other != column + distance
        and other != column - distance
        and safe(column, distance + 1, rest)
    )


def count(left: int, column: int, placed: Placed) -> int:
    if left == 0:
        return 1
    if column == 0:
        return 0
    here = count(left - 1, 10, (column, placed)) if safe(column, 1, placed) else 0
    return here + count(left, column - 1, placed)


print(count(10, 10, None))
