"""The earlier name of `fitting-room evaluate`."""

import sys

from pipeline.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
