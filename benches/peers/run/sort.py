def sort(a: list[int], size: int) -> None:
    i = 1
    while i < size:
        item, j = a[i], i
        while j > 0 and a[j - 1] > item:
            a[j] = a[j - 1]
            j = j - 1
        a[j] = item
        i = i + 1


def main() -> None:
    a, x = [0] * 3000, 1
    for i in range(3000):
        x = (x * 75 + 74) % 65537
        a[i] = x
    sort(a, 3000)
    print(a[1500])


main()
