List = tuple[int, "List"] | None


def scrambled(n: int, x: int) -> List:
    return None if n == 0 else (x, scrambled(n - 1, (x * 75 + 74) % 65537))


def split(items: List) -> tuple[List, List]:
    if items is None:
        return None, None
    left, right = split(items[1])
    return (items[0], right), left


def merge(left: List, right: List) -> List:
    if left is None:
        return right
    if right is None:
        return left
    (x, xs), (y, ys) = left, right
    return (x, merge(xs, right)) if x <= y else (y, merge(left, ys))


def sort(items: List) -> List:
    left, right = split(items)
    return items if right is None else merge(sort(left), sort(right))


total: int = 0
for k in range(600, 0, -1):
    ordered = sort(scrambled(200, k))
    total += 0 if ordered is None else ordered[0]
print(total)
