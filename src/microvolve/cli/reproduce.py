"""`microvolve reproduce`"""


def command() -> None:
    raise NotImplementedError
