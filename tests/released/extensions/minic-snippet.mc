int n = 1; if (n) n = 0;
