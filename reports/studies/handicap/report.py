"""What head start or hand size makes a game between a weak and a strong player even."""

from collections.abc import Sequence
from dataclasses import replace

from reports.analysis import Analysis
from reports.frames import frame
from reports.page import Block, Cell, Curves, Grid, Intervals, Page, Section, Series
from reports.stats.estimates import ALPHA, UNKNOWN, Statistic, rate, win_rate
from reports.stats.verdicts import HIGHER, SAME, UNDECIDED, against_band, verdicts
from reports.studies.common import (
    INTERVALS,
    NOTHING_PLAYED,
    assumptions,
    conclude,
    first_played,
    games_in,
    subtitle,
)
from reports.wording import (
    capital,
    cell,
    count_cell,
    counted,
    joined,
    percentage,
    prose_list,
    with_bounds,
)
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json

EVEN_WITHIN = 0.02
METHOD = (
    "The search tries head starts first, and other hand sizes only if none will do. Its closest "
    "handicap is then played on fresh deals, since the best of many tries looks better than it is. "
    "A game is even when the weak player wins 48% to 52% of the games that finish."
)


def analyse(record: SavedStudy) -> Analysis:
    unaided, confirm = (first_played(record, role=role) for role in ("unaided", "confirm"))
    found = record.notes.get("handicap")
    needs_none = record.complete and not found
    judged = unaided if needs_none else confirm
    spec = found["player"] if found else record.arguments["weak"] if needs_none else None
    even = bool(judged and is_even(judged))
    trials = [trial_row(table) for table in record.tables if table.tally.deals]
    summary = {
        "games": games_in(record.tables),
        "even": even,
        "player": spec if even else None,
        "closest": spec,
        "cards": found["cards"] if found else None,
        "head_start": found["head_start"] if found else None,
        "win_rate": win_rate(judged.tally, 0) if judged else UNKNOWN,
        "share_of_finished": share(judged) if judged else UNKNOWN,
        "unaided_win_rate": win_rate(unaided.tally, 0) if unaided else UNKNOWN,
        "trials": trials,
    }
    frames = {"trials": frame(trials, ["stage", "cards", "head_start", "games"], "win_rate")}
    page = Page("DOS: making an even game", subtitle(record), [NOTHING_PLAYED], [])
    if unaided:
        said = findings(record, unaided, confirm)
        sections = [
            Section("The result", result_blocks(record, unaided, confirm)),
            Section("The search", search_blocks(record, unaided.names[0])),
        ]
        title = f"DOS: an even game for {' against '.join(unaided.names)}"
        page = replace(page, title=title, findings=said, sections=sections, players=unaided.names)
    shown = [table for table in (unaided, confirm) if table]
    return conclude(record, page, summary, frames, method=[METHOD], tables=shown)


def share(table: PlayedTable) -> Statistic:
    """The weak player's share of the games that had a winner."""
    wins = table.tally["player.wins"]
    return rate(wins[:, 0], wins.sum(axis=1), table.tally.deals)


def is_even(table: PlayedTable) -> bool:
    return abs(share(table).value - 0.5) <= EVEN_WITHIN + 1e-12


def evenness(table: PlayedTable) -> str:
    """A verdict on the gap from one half, which unlike `is_even` heeds the interval."""
    return verdicts([against_band(share(table).scaled(1, -0.5), EVEN_WITHIN)])[0]


def trial_row(table: PlayedTable) -> Json:
    return {
        "stage": table.tags["role"],
        "cards": table.tags.get("cards"),
        "head_start": table.tags.get("head_start"),
        "games": table.tally.games,
        "win_rate": win_rate(table.tally, 0),
    }


def described(record: SavedStudy, handicap: Json) -> str:
    parts, usual = [], record.rules.hand_size
    if handicap["cards"] != usual:
        parts.append(f"{counted(handicap['cards'], 'card')} instead of {usual}")
    if points := handicap["head_start"]:
        parts.append(f"a head start of {counted(points, 'point')}")
    return prose_list(parts) or "no handicap"


def wins_phrase(table: PlayedTable) -> str:
    games = "finished games" if table.tally["game.unfinished"].any() else "games"
    return f"{percentage(share(table).estimate)} of {games}"


def findings(record: SavedStudy, unaided: PlayedTable, confirm: PlayedTable | None) -> list[str]:
    weak, strong = unaided.names
    if not share(unaided).known:
        return ["No game had a winner, so no handicap can be found under these rules."]
    alone = f"With no handicap, {weak} wins {wins_phrase(unaided)} against {strong}."
    found = record.notes.get("handicap")
    if record.complete and not found:
        if evenness(unaided) == HIGHER:
            return [f"{weak} is already ahead: to even the game, name {strong} first.", alone]
        return [f"{weak} is not shown to be behind, so it needs no handicap.", alone]
    if share(unaided).p_value(0.5) > ALPHA:
        alone = f"{alone[:-1]}, so it may need none."
    if not found or not confirm or not share(confirm).known:
        return ["No handicap has been confirmed.", alone]
    handicap, verdict = described(record, found), evenness(confirm)
    result = f"wins {wins_phrase(confirm)} on fresh deals"
    if is_even(confirm):
        doubt = "" if verdict == SAME else ", though more games are needed to be sure it is even"
        return [
            f"Give {weak} {handicap}: it then {result}{doubt}.",
            alone,
            f"To use that handicap in another study, give the player as {found['player']}",
        ]
    said = "No handicap makes the game even"
    if verdict == UNDECIDED:
        said = "No handicap is shown to make the game even, though more games might find one"
    return [f"{said}: with the closest, {handicap}, {weak} {result}.", alone]


def result_blocks(
    record: SavedStudy, unaided: PlayedTable, confirm: PlayedTable | None
) -> list[Block]:
    tables, title = {"no handicap": unaided}, "Without a handicap"
    if confirm:
        handicap = described(record, confirm.tags)
        tables[handicap] = confirm
        title = f"{capital(handicap)} {'about evens' if is_even(confirm) else 'comes closest'}"
        title += " the game" * is_even(confirm)
    won = f"finished games won by {unaided.names[0]}"
    chart = Intervals(
        slug="handicap",
        title=title,
        alt=f"The share of {won}, without and with the handicap. {title}.",
        percent=True,
        labels=list(tables),
        series=[Series("share won", [share(table).estimate for table in tables.values()])],
        axis=f"share of {won}",
        reference=(0.5, "half"),
        band=(0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, "even"),
    )
    rows = [
        [Cell(label), count_cell(table.tally.games), cell(share(table).estimate, percent=True)]
        for label, table in tables.items()
    ]
    caption = joined(INTERVALS, assumptions([unaided]))
    return [chart, Grid(capital(won), ["Handicap", "Games", "Won"], rows, caption, True)]


def search_blocks(record: SavedStudy, weak: str) -> list[Block]:
    trials = [table for table in record.tagged(role="trial") if table.tally.deals]
    blocks: list[Block] = []
    for cards in list(dict.fromkeys(table.tags["cards"] for table in trials))[:12]:
        tried = [table for table in trials if table.tags["cards"] == cards]
        blocks += curve(
            tried, "head_start", f"head start (points), with {cards} cards", f"-{cards}"
        )
    plain = [table for table in trials if not table.tags["head_start"]]
    blocks += curve(plain, "cards", f"cards dealt to {weak}, with no head start")
    rows = [
        [
            *(count_cell(table.tags[key]) for key in ("cards", "head_start")),
            count_cell(table.tally.games),
            cell(share(table).estimate, percent=True),
        ]
        for table in sorted(trials, key=lambda t: (-t.tags["cards"], t.tags["head_start"]))
    ]
    columns = ["Cards", "Head start", "Games", f"Won by {weak}"]
    caption = joined(
        "The closest of many tries is flattered by luck: trust the result above.", INTERVALS
    )
    return [*blocks, Grid("Every handicap tried", columns, rows, caption)] if rows else []


def curve(trials: Sequence[PlayedTable], key: str, axis: str, suffix: str = "") -> list[Block]:
    points = dict(sorted({table.tags[key]: share(table) for table in trials}.items()))
    points = {tried: measured for tried, measured in points.items() if measured.known}
    if len(points) < 2:
        return []
    closest = min(points, key=lambda tried: abs(points[tried].value - 0.5))
    title = f"In the search, {key}={closest} came closest to even: "
    title += with_bounds(points[closest].estimate, percent=True)
    chart = Curves(
        slug=f"{key.replace('_', '-')}{suffix}",
        title=title,
        alt=f"The weak player's share of wins against {axis}. {title}.",
        percent=True,
        x=list(points),
        series=[Series("share won", [measured.estimate for measured in points.values()])],
        x_axis=axis,
        y_axis="share of finished games won",
        reference=(0.5, "half"),
        band=(0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, "even"),
    )
    return [chart]
