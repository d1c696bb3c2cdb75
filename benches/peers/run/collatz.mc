// The start below 30,000 with the longest Collatz sequence.
int next(int n) {
    if (n / 2 * 2 == n) return n / 2;
    return 3 * n + 1;
}

int main() {
    int start, best = 0, longest = 0;
    for (start = 1; start < 30000; start = start + 1) {
        int n = start, length = 0;
        while (n != 1) { n = next(n); length = length + 1; }
        if (length > longest) { longest = length; best = start; }
    }
    putInt(best);
}
