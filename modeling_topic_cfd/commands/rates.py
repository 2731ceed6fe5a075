"""`rates`: the share of sentences and of documents that are counterfactual."""

from pathlib import Path

from ..columns.authors import cluster_column
from ..columns.grouping import group_by
from ..detections.detections import UNITS, Detections
from ..detections.reading import output_paths
from ..errors import InputError
from ..estimation.labelled_sample import read_samples
from ..estimation.rates import Rates, check_versus, rates_by, reading_notes
from ..options import RatesOptions
from ..outputs.replacing import RATES, check_output
from ..outputs.results import write_results


def rates(options: RatesOptions) -> Rates:
    unit, versus = options.unit, options.versus
    inputs = [*output_paths(options.found), *(one for one in options.sample if isinstance(one, Path))]
    check_output(options.output, RATES, inputs)
    detections = Detections(options.found, options.id, options.date)
    detections.require_all_sentences()
    groupings = [group_by(detections, name) for name in options.by]
    if versus is not None:
        check_versus(groupings, versus)
    clusters, samples = cluster_column(detections, options.cluster), read_samples(detections, options.sample)
    if unit and samples and unit not in samples:
        raise InputError(
            f"{options.sample[0]} is a sample of {next(iter(samples))}s, and can't correct the rate of "
            f"{unit}s. Draw one with `topic-cfd sample --unit {unit}`."
        )
    rows = [
        rate
        for counted_unit in ([unit] if unit else UNITS)
        for grouping in [None, *groupings]
        for rate in rates_by(detections, counted_unit, grouping, clusters, samples.get(counted_unit), versus)
    ]
    found = Rates(detections.label, rows, [*reading_notes(rows), *filter(None, [detections.repeats_note])])
    if options.output:
        write_results(options.output, RATES, list(vars(rows[0])), map(vars, rows), found.notes)
    return found
