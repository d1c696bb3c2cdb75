/* MiniC's built-in functions in C, so that a C compiler takes a MiniC program:
 *
 *     gcc -x c -include prelude.h -fsingle-precision-constant -ffp-contract=off -fno-builtin program.mc
 *
 * The flags keep numerals at 32 bits, round a product before it is added, and let a program define
 * its own `abs` or `putchar`.
 *
 * This file includes no header but <stdbool.h>, which leaves the C library's other names to
 * programs. */

#include <stdbool.h>

int printf(const char *, ...);
int scanf(const char *, ...);
int sprintf(char *, const char *, ...);
int sscanf(const char *, const char *, ...);

static int getInt(void) { int value = 0; scanf("%d", &value); return value; }
static float getFloat(void) { float value = 0; scanf("%f", &value); return value; }
static const char *getString(void) { static char word[4096]; scanf("%4095s", word); return word; }
static bool getBool(void) { return getString()[0] == 't'; }

static void putInt(int value) { printf("%d", value); }
static void putBool(bool value) { printf("%s", value ? "true" : "false"); }
static void putString(const char *text) { printf("%s", text); }
static void putLn(void) { printf("\n"); }

static bool minic_reads_back(int digits, int scale, float value) {
    char text[32];
    float back;
    sprintf(text, "%de%d", digits, scale);
    return sscanf(text, "%f", &back) == 1 && back == value;
}

/* The fewest digits that read back as the value, with an exponent outside 1e-4 to 1e16.
 * Of two such numerals it takes the nearer, and at a tie the larger, where printf takes the even. */
static void putFloat(float value) {
    char text[160], *mark = text;
    int digits = 0, decimals = -1, exponent = 0;
    bool below, above;
    double shortest;
    if (value < 0 || 1 / value < 0) {
        printf("-");
        value = -value;
    }
    /* This is exact: no float has more than 112 significant digits. */
    sprintf(text, "%.120e", value);
    sscanf(text + 123, "%d", &exponent);
    text[1] = text[0];
    do {
        digits = 10 * digits + text[++decimals + 1] - '0';
        below = minic_reads_back(digits, exponent - decimals, value);
        above = minic_reads_back(digits + 1, exponent - decimals, value);
    } while (!below && !above && decimals < 8);
    if (above && (!below || text[decimals + 2] >= '5')) digits++;

    sprintf(text, "%de%d", digits, exponent - decimals);
    sscanf(text, "%lf", &shortest);
    sprintf(text, "%.*e", decimals, shortest);
    while (*mark != 'e') mark++;
    sscanf(mark + 1, "%d", &exponent);
    if (exponent < -4 || exponent >= 16) {
        printf("%.*se%d", (int)(mark - text), text, exponent);
    } else {
        printf("%.*f", decimals > exponent ? decimals - exponent : 1, shortest);
    }
}

/* A program may take any name of the C library. Its own `malloc` or `stdout` is hidden from the
 * library, and the names that this file or the compiler calls are moved aside. */
#pragma GCC visibility push(hidden)
#define printf minic_printf
#define scanf minic_scanf
#define sprintf minic_sprintf
#define sscanf minic_sscanf
#define memcpy minic_memcpy
#define memmove minic_memmove
#define memset minic_memset
#undef linux
#undef unix
