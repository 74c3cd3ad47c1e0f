"""The web app: the same as `fitting-room serve`."""

import sys

from pipeline.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
