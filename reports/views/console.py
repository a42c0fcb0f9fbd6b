"""A terminal that shows any text literally, in whatever encoding it has."""

import unicodedata
from typing import IO

from rich.console import Console
from rich.text import Text

from reports.views.text import one_line

MIN_WIDTH = 60  # room for a name and any one number
MAX_PROSE_WIDTH = 100
ASCII_SIGNS = str.maketrans(
    {"±": "+/-", "−": "-", "×": "x", "→": "->", "←": "<-", "≥": ">=", "≤": "<=", "≈": "~"}
    | {"–": "-", "—": "-", "•": "*", "·": "-", "‘": "'", "’": "'", "“": '"', "”": '"'}
    | {"▲": "^", "▼": "v", "✓": "+", "✗": "x", "○": "o", "†": "#"}
)


class Screen(Console):
    """A rich console that reads no markup or emoji codes, since any text may be a user's."""

    def __init__(self, file: IO[str] | None = None) -> None:
        super().__init__(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
        self.width = max(self.width, MIN_WIDTH)

    def on_broken_pipe(self) -> None:
        """Raise the error for the caller to handle. rich would redirect stdout and exit."""
        raise BrokenPipeError

    def literal(self, text: str, style: str = "") -> Text:
        """Turn a string into one line of styled text that this terminal can encode.

        Characters are replaced here, before the layout, since a substitute may be wider.
        """
        text = one_line(text)
        if not self.encoding.startswith("utf"):
            text = "".join(map(self.encodable, text.translate(ASCII_SIGNS)))
        return Text.assemble((text, style))

    def encodable(self, character: str) -> str:
        """Return the character if it can be encoded, else its unaccented letter, else "?"."""
        for candidate in (character, unicodedata.normalize("NFKD", character)):
            if encoded := candidate.encode(self.encoding, errors="ignore"):
                return encoded.decode(self.encoding)
        return "?"

    def paragraph(self, text: Text, lead: str = "") -> None:
        """Print wrapped text, with `lead` before its first line and an indent before the others."""
        margin = self.literal(lead)
        indent = margin.cell_len
        for line in text.wrap(self, min(self.width, MAX_PROSE_WIDTH) - indent, overflow="fold"):
            line.rstrip()
            self.print(margin + line, soft_wrap=True)
            margin = Text(" " * indent)
