int x = 1;
x + 2;
if (!(x < 0)) { bool b; b = x == 1; }
