"""What a gate knows of main, from the marts or from the file that is exported from them."""
