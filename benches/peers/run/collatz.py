def following(n: int) -> int:
    if n // 2 * 2 == n:
        return n // 2
    return 3 * n + 1


def main() -> None:
    best = longest = 0
    for start in range(1, 30000):
        n, length = start, 0
        while n != 1:
            n = following(n)
            length = length + 1
        if length > longest:
            longest, best = length, start
    print(best)


main()
