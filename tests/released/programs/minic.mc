float half(int n) { return n / 2.0; }
int main() {
  int a[1] = {1};
  if (!(a[0] == 2)) putFloat(half(-a[0])); else return 1;
  while (true) break;
  return 0;
}
