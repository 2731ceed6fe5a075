"""`wishes`: the finds grouped by what is wished for, and the groups ranked."""

from ..detections.detections import Detections
from ..detections.reading import output_paths
from ..errors import InputError
from ..inference.engines.machine import limit_thread_pools
from ..options import WishesOptions
from ..outputs.replacing import WISH_SENTENCES, WISHES, check_groups_output, check_output
from ..outputs.workbook import is_workbook
from ..reports.analysis import Analysis, asked_groupings
from ..reports.wish_workbook import write_wish_workbook
from ..wish_ranking.ranking import Ranking, rank_wishes
from ..wish_ranking.wish_files import write_ranking, write_sentences


def wishes(options: WishesOptions) -> Ranking:
    output, sentences, inputs = options.output, options.sentences, output_paths(options.found)
    if output and sentences and output.resolve() == sentences.resolve():
        raise InputError(f"--output and --sentences both name {output}. Name two files.")
    check_output(output, WISHES, inputs)
    check_output(sentences, WISH_SENTENCES, inputs, "--sentences")
    check_groups_output(options.save_groups, options.groups)
    detections = Detections(options.found, options.id, options.date, mask=options.mask)
    limit_thread_pools()
    ranking = rank_wishes(detections, options)
    if output and is_workbook(output):
        write_wish_workbook(Analysis(detections, ranking, asked_groupings(detections, options.by)), output)
    elif output:
        write_ranking(ranking, output)
    if sentences:
        write_sentences(ranking, sentences)
    return ranking
