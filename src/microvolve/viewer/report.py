"""The report of a run."""


def write_report(run, evaluator, path):
    pass
