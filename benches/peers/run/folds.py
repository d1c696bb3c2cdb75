from collections.abc import Callable

List = tuple[int, "List"] | None


def down_from(n: int) -> List:
    return None if n == 0 else (n, down_from(n - 1))


def mapped(f: Callable[[int], int], items: List) -> List:
    return None if items is None else (f(items[0]), mapped(f, items[1]))


def filtered(keep: Callable[[int], bool], items: List) -> List:
    if items is None:
        return None
    x, rest = items
    return (x, filtered(keep, rest)) if keep(x) else filtered(keep, rest)


def fold(f: Callable[[int, int], int], total: int, items: List) -> int:
    return total if items is None else fold(f, f(total, items[0]), items[1])


def one_round(k: int, total: int) -> int:
    kept = filtered(lambda x: x // 3 * 3 == x, mapped(lambda x: x * x + k, down_from(500)))
    return fold(lambda a, b: a + b, total, kept)


result: int = 0
for number in range(2000, 0, -1):
    result = one_round(number, result)
print(result)
