"""Train, evaluate and predict, under `python` or `accelerate launch`. See --help."""

import sys

from modeling_topic_cfd.cli.train import main

if __name__ == "__main__":
    sys.exit(main())
