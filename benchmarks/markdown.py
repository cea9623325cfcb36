"""Results as Markdown, ready for the docs."""

from collections.abc import Iterable, Sequence


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], *notes: str) -> None:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows)]
    print(f"### {title}", "\n".join(lines), *filter(None, notes), sep="\n\n", end="\n\n", flush=True)


def seconds(value: float | None) -> str:
    if value is None:
        return "–"
    decimals = 3 if value < 0.1 else 2 if value < 10 else 1
    return f"{value:.{decimals}f} s"


def ratio(numerator: float | None, denominator: float, decimals: int = 1) -> str:
    return "–" if numerator is None else f"{numerator / denominator:.{decimals}f}×"
