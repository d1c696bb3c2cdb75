// Square roots by Newton's method. Each `int` that meets a `float` is converted.

float distance(float x, float y) {
    if (x < y) return y - x;
    return x - y;
}

float root(float x) {
    float guess = 1;
    for (;;) {
        float better = (guess + x / guess) / 2;
        if (distance(guess, better) < better / 1000000) return better;
        guess = better;
    }
}

int main() {
    int n;
    for (n = 1; n <= 1000000000; n = n * 10) {
        putString("root(");
        putInt(n);
        putString(") = ");
        putFloat(root(n));
        putLn();
        if (n == 1000000000) break;
    }
    return 0;
}
