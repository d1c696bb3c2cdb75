// Each `x` hides the one outside it. Try `twhile symbols` on this file.

int x = 1;

int next(int x) {
    return x + 1;
}

int main() {
    float x = 2.5;
    {
        bool x = true;
        putBool(x);
        putLn();
    }
    putFloat(x * next(3));
    putLn();
    return 0;
}
