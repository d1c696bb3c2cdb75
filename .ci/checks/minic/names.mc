// Names that the C library or the compiler also has.
int stdout = 1;
int linux = 2;

int abs(int n) { return n + 100; }
float sqrt(float x) { return x + 1.0; }
int putchar(int c) { putString("own putchar "); return c; }
int puts(int n) { return n; }
int printf(int n) { return n * 2; }
int malloc(int n) { return n * 3; }
void free(int n) { putInt(n); }
void memset(int n) { putInt(n); }

int main() {
    int zeros[5000] = { 7 };
    putInt(abs(-3)); putLn();
    putFloat(sqrt(4.0)); putLn();
    putInt(putchar(65)); putLn();
    putInt(puts(1) + printf(2) + malloc(3) + stdout + linux); putLn();
    free(4); memset(5); putInt(zeros[0] + zeros[4999]); putLn();
    return 0;
}
