"""`meter.py LOG COMMAND`: run a shell line, and log the CPU seconds of all its processes, without this one's."""

import os
import sys

if __name__ == "__main__":
    log, command = sys.argv[1:]
    _, _, usage = os.wait4(os.posix_spawn("/bin/sh", ["sh", "-c", command], os.environ), 0)
    with open(log, "a", encoding="ascii") as file:
        file.write(f"{usage.ru_utime + usage.ru_stime}\n")
