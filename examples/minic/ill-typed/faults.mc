// Five faults, and one report for each.

float half(int n) {
    return n / 2.0;
}

int main() {
    int total = half(5);
    int marks[2] = {1, 2, 3};
    while (total) {
        total = totl - 1;
    }
    putFloat(half(true) + 1);
    return 0;
}
