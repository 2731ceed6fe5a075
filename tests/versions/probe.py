"""Use checkpoints by every route, with whichever Transformers is first on the path, and print the answers."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

# As in an environment that has only torch and transformers.
for absent in ("modeling_topic_cfd", "accelerate", "datasets", "peft", "PIL", "scipy", "sklearn"):
    sys.modules[absent] = None
if not (Path(find_spec("transformers").origin).parents[1] / "kernels").exists():  # Newer versions install their own.
    sys.modules["kernels"] = None

TEXTS = [
    "if only the rake had been a fern or a tulip i would have had it",
    "my drum is on the harp , and so is my [PRODUCT]",
    "Hätte ich das gewusst,  hätte ich es nicht gekauft.",
    "もう少し軽ければ、毎日使ったのに。",
    "i wish the kettle " * 200,
]
TRUSTED = {"trust_remote_code": True}


def answers(folder):
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

    def logits(model, *texts):
        return model(**tokenizer(*texts, padding=True, return_tensors="pt")).logits.flatten().tolist()

    torch.set_grad_enabled(False)
    tokenizer = AutoTokenizer.from_pretrained(folder, **TRUSTED)
    model = AutoModel.from_pretrained(folder, **TRUSTED)
    yield "logits", logits(model, TEXTS)
    yield "pairs", logits(model, TEXTS[:2], TEXTS[2:4])
    yield (
        "a pipeline from an object",
        pipeline("counterfactual-detection", model, tokenizer=tokenizer)(TEXTS[0])["score"],
    )
    model.save_pretrained("copy")
    yield "a copy", logits(AutoModelForSequenceClassification.from_pretrained("copy", **TRUSTED), TEXTS[:4])
    half = AutoModel.from_pretrained(folder, dtype=torch.bfloat16, attn_implementation="eager", **TRUSTED)
    yield "half precision", f"{half.backbone.dtype} {half.fusion.weight.dtype}"

    results = pipeline("counterfactual-detection", folder, **TRUSTED)(TEXTS[:4], batch_size=2)
    yield "our pipeline", [result["probability"] for result in results]
    yield "topics", str([[topic["words"] for topic in result["topics"]] for result in results])
    yield "spans", str([[result.get("antecedent"), result.get("consequent")] for result in results])
    yield "text-classification", [row["score"] for row in pipeline("text-classification", folder, **TRUSTED)(TEXTS[:4])]


if __name__ == "__main__":
    import transformers

    found = {f"{Path(folder).name}: {name}": value for folder in sys.argv[1:] for name, value in answers(folder)}
    print(json.dumps([transformers.__version__, found]))
