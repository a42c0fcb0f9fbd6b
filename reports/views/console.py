"""A terminal that shows any text literally, in whatever encoding it has."""

import unicodedata
from typing import IO

from rich.console import Console
from rich.text import Text

from reports.views.text import one_line

NARROWEST = 60  # room for a name and any one number
WIDEST_PROSE = 100
ASCII_SIGNS = str.maketrans(
    {"±": "+/-", "−": "-", "×": "x", "→": "->", "←": "<-", "≥": ">=", "≤": "<=", "≈": "~"}
    | {"–": "-", "—": "-", "•": "*", "·": "-", "‘": "'", "’": "'", "“": '"', "”": '"'}
)


class Screen(Console):
    def __init__(self, file: IO[str] | None = None) -> None:
        super().__init__(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
        self.width = max(self.width, NARROWEST)

    def on_broken_pipe(self) -> None:
        """Leave it to the caller: rich would redirect stdout and exit."""
        raise BrokenPipeError

    def literal(self, text: str, style: str = "") -> Text:
        """Substitutes are made before the layout, since they may be wider than the original."""
        text = one_line(text)
        if not self.encoding.startswith("utf"):
            text = "".join(map(self.nearest, text.translate(ASCII_SIGNS)))
        return Text.assemble((text, style))

    def nearest(self, character: str) -> str:
        """The character, or failing that its letter without accents, or a question mark."""
        for candidate in (character, unicodedata.normalize("NFKD", character)):
            if encoded := candidate.encode(self.encoding, errors="ignore"):
                return encoded.decode(self.encoding)
        return "?"

    def paragraph(self, text: Text, lead: str = "") -> None:
        """Wrap the text, with `lead` before its first line and an indent before the others."""
        margin = self.literal(lead)
        indent = margin.cell_len
        for line in text.wrap(self, min(self.width, WIDEST_PROSE) - indent, overflow="fold"):
            line.rstrip()
            self.print(margin + line, soft_wrap=True)
            margin = Text(" " * indent)
