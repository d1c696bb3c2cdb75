def main() -> None:
    c = [False] * 1000000
    n = 0
    i = 2
    while i < 1000000:
        if not c[i]:
            n = n + 1
            j = i + i
            while j < 1000000:
                c[j] = True
                j = j + i
        i = i + 1
    print(n)


main()
