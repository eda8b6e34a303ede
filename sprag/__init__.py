"""Sprag. Its public interface is the command line: commands, flags, exit codes and JSON keys.

Every module in this package is internal and may change in any release.
"""

__version__ = "0.2.0"
