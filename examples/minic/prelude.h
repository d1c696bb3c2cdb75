/* MiniC's built-in functions in C, so that a C compiler takes a MiniC program:
 *
 *     gcc -x c -include prelude.h -fsingle-precision-constant program.mc
 *
 * It includes no header but <stdbool.h>, which leaves the C library's other names to programs. */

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

/* The fewest digits that read back as the value, with an exponent outside 1e-4 to 1e16. */
static void putFloat(float value) {
    char text[32], *mark = text;
    int decimals = -1, exponent;
    float back;
    do {
        sprintf(text, "%.*e", ++decimals, value);
        sscanf(text, "%f", &back);
    } while (back != value && decimals < 8);
    while (*mark != 'e') mark++;
    sscanf(mark + 1, "%d", &exponent);
    if (exponent < -4 || exponent >= 16) {
        printf("%.*se%d", (int)(mark - text), text, exponent);
    } else {
        double shortest;
        sscanf(text, "%lf", &shortest);
        printf("%.*f", decimals > exponent ? decimals - exponent : 1, shortest);
    }
}
