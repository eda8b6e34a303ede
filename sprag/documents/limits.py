"""What one conversion may use. Each lies well above a 100 MB deck or a sheet of 100,000 rows."""

SECONDS = 300
HOOK_SECONDS = 20  # for all the documents of one event; the host drops a hook's answer after 30
MEMORY_BYTES = 2 * 1024**3
UNPACKED_BYTES = 1024**3  # of all the parts that are read; pictures and video do not count
HWP_UNPACKED_BYTES = 256 * 1024**2  # its records take less room than XML, and more memory
OUTPUT_CHARS = 100_000_000
TABLE_POSITIONS = 5_000_000  # rows times columns, outside a sheet
