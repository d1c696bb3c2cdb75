// Each numeral and each operation is rounded to 32 bits.
int main() {
    float x = getFloat();
    // A fused multiply-add gives 1.0, since the square needs 25 bits.
    putFloat(x * x - 16785408.0); putLn();
    putBool(0.1 + 0.2 == 0.3); putLn();
    putFloat(1048576.25); putLn();
    return 0;
}
