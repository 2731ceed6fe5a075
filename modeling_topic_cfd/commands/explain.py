"""`explain`: why a sentence got its label."""

from ..errors import InputError
from ..inference.explainer import Explainer, Explanation
from ..options import ExplainOptions
from ..outputs.keeping import write_whole
from ..outputs.replacing import EXPLANATION, check_output


def explain(options: ExplainOptions) -> Explanation:
    if not (sentence := options.sentence or options.text or "").strip():
        raise InputError("The sentence is empty.")
    check_output(options.output, EXPLANATION)
    model = Explainer(
        options.model, threshold=options.threshold, class_prior=options.class_prior, device=options.device
    )
    explanation = model.explain(sentence)
    if options.output:
        write_whole(options.output, explanation.to_html())
    return explanation
