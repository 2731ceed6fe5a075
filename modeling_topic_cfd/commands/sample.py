"""`sample`: sentences to label, as a CSV file or a workbook."""

from ..detections.detections import Detections
from ..detections.reading import output_paths
from ..estimation.sample import Drawn, draw_sample, sample_design
from ..options import SampleOptions
from ..outputs.keeping import write_whole
from ..outputs.replacing import SAMPLE, check_output
from ..outputs.results import csv_lines
from ..outputs.workbook import Field, Sheet, is_workbook, save_workbook


def sample(options: SampleOptions) -> Drawn:
    output = options.output
    check_output(output, SAMPLE, output_paths(options.found))
    design = sample_design(Detections(options.found, options.id, options.date), options.unit, options.by, options.size)
    drawn = draw_sample(design, options.size, options.seed)
    check_output(output, SAMPLE)  # reading a large output takes long enough for another run to write it
    if output and is_workbook(output):
        save_workbook(output, "a sample to label", [Sheet("Sample", list(map(Field, drawn.header)), drawn.lines)])
    elif output:
        write_whole(output, csv_lines([drawn.header, *drawn.lines]))
    return drawn
