"""`testgen harden`: finds what wrong programs get away with, and adds the tests that catch them."""
