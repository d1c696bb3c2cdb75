// The sieve of Eratosthenes.

bool composite[100];

int main() {
    int n, count = 0;
    for (n = 2; n < 100; n = n + 1) {
        int multiple = n * n;
        if (composite[n]) continue;
        count = count + 1;
        putInt(n);
        putString(" ");
        while (multiple < 100) {
            composite[multiple] = true;
            multiple = multiple + n;
        }
    }
    putString("are the ");
    putInt(count);
    putString(" primes below 100\n");
}
