// The corners of arithmetic, where MiniC does what C does.

int calls;

bool noisy(bool value) {
    calls = calls + 1;
    return value;
}

void whole(int n) {
    putInt(n);
    putString(" ");
}

void real(float x) {
    putFloat(x);
    putString(" ");
}

int main() {
    // Division rounds towards zero, and converts only if an operand is a float.
    whole(7 / 2);
    whole(-7 / 2);
    whole(2 + 3 * 4 - 10 - -1);
    whole(-2147483647 - 1);
    real(7 / 2);
    real(7 / 2.);
    putLn();

    // A float has 24 bits of precision.
    real(.1 + .2);
    real(16777217);
    real(1 / 3e0);
    real(1e15);
    real(1e16);
    real(0.0001);
    real(1.5e-5);
    real(-0.0);
    putBool(16777217 == 16777216.0);
    putLn();

    // The right side of `&&` and `||` runs only if it is needed.
    putBool(noisy(false) && noisy(true) || !noisy(false) || noisy(true));
    putString(" after ");
    whole(calls);
    putString("calls\n");
    return 0;
}
