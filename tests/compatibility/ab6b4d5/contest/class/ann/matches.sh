echo a; echo x
