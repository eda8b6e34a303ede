"""What one conversion may use. Each lies well above a 100 MB deck or a sheet of 100,000 rows."""

SECONDS = 300
HOOK_SECONDS = 20  # for all the documents of one event; the host drops a hook's answer after 30
MEMORY_BYTES = 2 * 1024**3
UNPACKED_BYTES = 1024**3  # of the parts that are read: pictures and video are never unpacked
