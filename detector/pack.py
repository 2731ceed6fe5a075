"""Put a checkpoint trained with train.yaml, and model_card.md, into the package.

python detector/pack.py out-detector
"""

import json
import shutil
import sys
from pathlib import Path

from modeling_topic_cfd.inference.ready import CARD_FILE, FOLDER
from modeling_topic_cfd.inference.ready.adapter import pack

checkpoint = Path(sys.argv[1])
pack(checkpoint, json.loads((checkpoint / "training_args.json").read_text())["lora_rank"], FOLDER)
shutil.copyfile(Path(__file__).parents[1] / "model_card.md", FOLDER / CARD_FILE)
