"""What `laptime demo` loads: real samples, and a made-up project."""
