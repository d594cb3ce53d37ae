"""The morning report: one HTML file that works offline."""
