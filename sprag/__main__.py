"""Entry point for the launcher and for `python -m sprag`. Kept tiny: a script is compiled on every start."""

import os
import sys

if __name__ == "__main__":
    package = os.path.dirname(os.path.abspath(__file__))
    sys.path.append(os.path.dirname(package))
    from sprag.start import launch

    launch()
