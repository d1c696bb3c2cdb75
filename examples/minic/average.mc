// Reads a name, whether to list the marks, a count and that many marks.

int main() {
    int i, count;
    float sum = 0;
    bool listed;
    putString(getString());
    listed = getBool();
    count = getInt();
    for (i = 0; i < count; i = i + 1) {
        float mark = getFloat();
        sum = sum + mark;
        if (listed) {
            putString(" ");
            putFloat(mark);
        }
    }
    if (count > 0 && sum / count >= 50) putString(" passes with ");
    else putString(" fails with ");
    putFloat(sum / count);
    putLn();
    return 0;
}
