// Reads a count, then reads and prints so many floats.
int main() {
    int count = getInt();
    while (count > 0) {
        putFloat(getFloat()); putLn();
        count = count - 1;
    }
    return 0;
}
