"""What runs on a GPU host: Python 3.10 or later, the standard library and torch, and nothing else.

The folder is copied into each sweep and run as a script, so its imports are all relative.
"""
