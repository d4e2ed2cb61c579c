"""Problems from the Competitive Companion browser extension, each saved as a folder to work in."""
