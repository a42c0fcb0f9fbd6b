"""What to write in place of Python that does not compile. A test compiles every example."""

from enum import Enum


class Rewrite(Enum):
    """One piece of advice, with an example of following it."""

    COUNT = (
        "Count in a dictionary that starts as {}",
        "counts[card.colour] = counts.get(card.colour, 0) + 1",
    )
    GROUP = (
        "Pick out each group where it is needed",
        "[c for c in view.hand if c.colour == card.colour]",
    )
    LOOPS = "Use loops", "[(a, b) for i, a in enumerate(view.hand) for b in view.hand[:i]]"
    ARITHMETIC = "Use numpy", "np.array([c.points for c in view.hand]).mean()"
    LAMBDA = "Give sorted, max or min a lambda", "sorted(view.hand, key=lambda c: c.points)"
    PLAIN_FUNCTION = "Call a plain function, with no decorator", "worth(card, 2)"
    NAMED_ARGUMENTS = "Name each argument", "def scaled(move, weight): return weight * move.shed"
    NAMED_TUPLE = (
        "Make the class a typing.NamedTuple, at the top of the file, and make its methods "
        "plain functions",
        "total(Plan(move.shed, move.points))",
    )
    NO_METHODS = "Make it a plain function that is given the object", "total(PLAN)"
    CALL_EACH = "Call each function by its name", "worth(card, 2) + 3 * total(PLAN)"
    EACH_WORD = "Write each word out", "3 * move.shed + 0.5 * move.points"
    IMPORT_ABOVE = "Move the import to the top of the file", ""
    IF = "Use `if`", "if len(move.cards) == 2: card = move.cards[1]"
    SLICES = "Use an index and a slice", "first, rest = view.hand[0], view.hand[1:]"
    TEST_FIRST = "Test for the case first", "1 / move.points if move.points else 0"
    JOIN_TEXT = "Join the parts", "card.colour + str(card.number)"
    PRINT = "Take it out, or use print", 'print("shed", move.shed)'
    LIST = "Use a list", "[c.number for c in view.hand]"
    FILL_AT_ONCE = (
        "Build it in one step, with a comprehension",
        "[c.number for c in view.hand if c.points > 3]",
    )
    START_AS_FRACTION = "Write every number as a fraction", 'weights = {"R": 0.0, "G": 0.0}'
    ONE_KIND = (
        "Keep each name, list and dictionary to one kind of value, and its rows to one length",
        "[(1, 2), (3, 0)][int(move.is_match)]",
    )
    COMPREHENSION = "Use a comprehension", '{colour: 0 for colour in "RGBY"}'
    NO_BRACKETS = "Remove the brackets", "move.points"
    BASE_CASE = "Begin it with an `if` that returns", "if move.is_pass: return 0"
    OWN_LINE = "Give the assignment a line of its own", "size = len(move.cards)"
    SIMPLER = (
        "Work it out with numbers, lists, loops and your own functions",
        "sum(c.points for c in view.hand if c not in move.cards)",
    )

    def __str__(self) -> str:
        advice, example = self.value
        return f"{advice}, as in: {example}" if example else f"{advice}."
