from sprag import packages

# Where their reader cannot be installed, test_refusals.py checks what these formats are told.
collect_ignore = [] if packages.is_supported("anydoc") else ["test_open_formats.py"]
