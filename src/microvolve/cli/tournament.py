"""`microvolve tournament`"""


def command() -> None:
    raise NotImplementedError
