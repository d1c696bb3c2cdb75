// Quicksort. An array is passed by reference, so `sort` changes its caller's.

void swap(int a[12], int i, int j) {
    int kept = a[i];
    a[i] = a[j];
    a[j] = kept;
}

void sort(int a[12], int low, int high) {
    int i, border = low;
    if (low >= high) return;
    for (i = low; i < high; i = i + 1) {
        if (a[i] < a[high]) {
            swap(a, i, border);
            border = border + 1;
        }
    }
    swap(a, border, high);
    sort(a, low, border - 1);
    sort(a, border + 1, high);
}

void show(int a[12]) {
    int i;
    for (i = 0; i < 12; i = i + 1) {
        if (i > 0) putString(" ");
        putInt(a[i]);
    }
    putLn();
}

int main() {
    int numbers[12] = {31, -4, 15, 9, 26, 5, -35, 8, 9, 79};
    show(numbers);
    sort(numbers, 0, 11);
    show(numbers);
    return 0;
}
