count: int = 0
c: int = 0
while c <= 300:
    b = 0
    while b <= c:
        a = 0
        while a <= b:
            right = a >= 1 and a * a + b * b == c * c
            if right:
                count = count + 1
            a = a + 1
        b = b + 1
    c = c + 1
print(f"count = {count}\nc = {c}")
