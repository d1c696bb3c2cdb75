total: int = 0
m: int = 1
while m <= 500:
    n = 1
    while n <= 500:
        a, b = m, n
        while a != b:
            if a <= b:
                b = b - a
            else:
                a = a - b
        total = total + a
        n = n + 1
    m = m + 1
print(f"sum = {total}\nm = {m}")
