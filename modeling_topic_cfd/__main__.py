"""`python -m modeling_topic_cfd` is `topic-cfd`."""

import sys

from .cli.main import main

sys.exit(main())
