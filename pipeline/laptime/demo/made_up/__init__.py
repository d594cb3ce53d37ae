"""The demo's made-up project, which shows what the real samples lack: runs, commits and failures.

Every name and number in it is invented. The numbers depend only on a fixed seed.
"""
