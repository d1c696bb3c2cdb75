i: int = 0
s: int = 0
while i <= 10000000:
    s = s + i
    i = i + 1
print(f"i = {i}\ns = {s}")
