// Hofstadter's two sequences call each other, so one needs a prototype.

int male(int n);

int female(int n) {
    if (n == 0) return 1;
    return n - male(female(n - 1));
}

int male(int n) {
    if (n == 0) return 0;
    return n - female(male(n - 1));
}

int main() {
    int n;
    for (n = 0; n < 10; n = n + 1) {
        putInt(female(n));
        putString(" ");
        putInt(male(n));
        putString(" ");
        putBool(female(n) == male(n));
        putLn();
    }
    return 0;
}
