"""Put a checkpoint trained with train.yaml and then refine.yaml, and model_card.md, into the package.

python detector/pack.py out-detector
"""

import shutil
import sys
from pathlib import Path

from modeling_topic_cfd.inference.ready import CARD_FILE, FOLDER
from modeling_topic_cfd.inference.ready.adapter import pack
from modeling_topic_cfd.training.run_options import read_settings

here = Path(__file__).parent
# Each stage adds its own update to the encoder.
rank = sum(int(read_settings(here / stage)["lora_rank"]) for stage in ("train.yaml", "refine.yaml"))
pack(Path(sys.argv[1]), rank, FOLDER)
shutil.copyfile(here.parent / "model_card.md", FOLDER / CARD_FILE)
