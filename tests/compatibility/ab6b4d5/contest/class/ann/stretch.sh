echo -7
