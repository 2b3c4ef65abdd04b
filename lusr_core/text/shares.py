"""A measured share as a percentage."""


def share(fraction: float, decimals: int = 0) -> str:
    """Only all is 100%, and only none is 0%."""
    if 0 < fraction < 1 and round(100 * fraction, decimals) in (0, 100):
        return share(fraction, 1) if decimals == 0 else "over 99.9%" if fraction > 0.5 else "under 0.1%"
    return f"{100 * fraction:.{decimals}f}%"
