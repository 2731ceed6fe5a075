"""Training and inference speed of XLM-R base on amcd-en, ours and stock Transformers in turn.

python -m benchmarks.speed --data_dir DATA --model TRAINED_XLM_R
"""

import argparse

from .common import named_split, save_result
from .speed_parts import inference, matrix_rates, training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    parser.add_argument("--model", required=True, help="XLM-R base, trained on amcd-en with run_cfd.py")
    options = parser.parse_args()
    rates = matrix_rates.measure()
    train, test = (named_split("amcd-en", split, options.data_dir).to_dict() for split in ("train", "test"))
    result = {"gigaflops": rates, "inference": inference.measure(test, options.model, rates)}
    save_result("speed", result)
    save_result("speed", result | {"training": training.measure(train, rates)})


if __name__ == "__main__":
    main()
