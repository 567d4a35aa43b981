"""`microvolve play`"""


def command() -> None:
    raise NotImplementedError
