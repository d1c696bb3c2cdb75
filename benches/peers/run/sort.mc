// Sorts 3,000 scrambled numbers by insertion.
void sort(int a[3000], int size) {
    int i;
    for (i = 1; i < size; i = i + 1) {
        int item = a[i], j = i;
        while (j > 0 && a[j - 1] > item) { a[j] = a[j - 1]; j = j - 1; }
        a[j] = item;
    }
}

int main() {
    int a[3000], i, x = 1;
    for (i = 0; i < 3000; i = i + 1) { x = x * 75 + 74; x = x - x / 65537 * 65537; a[i] = x; }
    sort(a, 3000);
    putInt(a[1500]);
}
