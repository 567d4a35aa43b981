"""`microvolve replay`"""


def command() -> None:
    raise NotImplementedError
