"""From detections to findings: rates, explanations and HTML reports."""
