"""Making new candidates from promising ones, where a space is too large to try whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from random import Random

from dossim.studies.design.aiming import aimed_from
from dossim.studies.design.space import UNLISTED, Point, Space
from dossim.studies.design.standings import Standings

NEAREST_PARENTS = 8  # The candidates that come nearest to the targets,
PARENTS_OF_EACH_SIZE = 2  # and the nearest with each number of changes, which keep things simple.
FIRST_PARENTS = 5  # These are also aimed at the targets, and tried with fewer changes.
# What a change has to gain, in changes that matter. Idle ones would otherwise gather by luck.
PRICE_OF_A_CHANGE = 0.5
ATTEMPTS = 40  # For each child that is wanted, before concluding that there are no more.


def new_candidates(standings: Standings, random: Random, count: int) -> list[Point]:
    """Breed untried candidates, each of which would be among the best if it met the targets."""
    space, leaders = standings.space, standings.leaders()
    parents = parents_in(standings, leaders)
    aimed = (child for each in parents[:FIRST_PARENTS] for child in aimed_from(standings, each))
    pruned = (child for each in parents[:FIRST_PARENTS] for child in space.simpler(each))
    bred = islice(Breeder(space, parents, random).children(), ATTEMPTS * count)
    children: dict[Point, None] = {}
    for child in chain(aimed, pruned, bred):
        if child not in standings.by_point and standings.would_lead(child, leaders):
            children[child] = None
        if len(children) == count:
            break
    return list(children)


def parents_in(standings: Standings, leaders: list[Point]) -> list[Point]:
    """Choose the leaders, and then the most promising of those that could displace one."""

    def changes(point: Point) -> int:
        return standings.cost(point).changes

    ranked = standings.nearest_first(standings.by_point)
    ranked.sort(key=lambda point: standings.shortfall(point) + PRICE_OF_A_CHANGE * changes(point))
    rivals = [
        each for each in ranked if each not in leaders and standings.would_lead(each, leaders)
    ]
    parents = [*leaders, *islice(standings.without_extras(rivals), NEAREST_PARENTS)]
    best_by_keys = {standings.keys_changed(each): each for each in reversed(rivals)}
    kinds = standings.nearest_first(best_by_keys.values())
    for _, alike in groupby(sorted(kinds, key=changes), changes):
        parents += islice(alike, PARENTS_OF_EACH_SIZE)
    return parents or list(standings.by_point)


@dataclass(frozen=True)
class Breeder:
    """Varies and mixes some parents at random."""

    space: Space
    parents: Sequence[Point]
    random: Random

    def children(self) -> Iterator[Point]:
        ways = [self.nudged, self.nudged, self.varied, self.traded, self.crossed]
        while True:
            # Earlier parents are the more promising, so they are chosen more often.
            parent = self.parents[min(self.random.choices(range(len(self.parents)), k=2))]
            yield self.within_space(self.random.choice(ways)(list(parent)))

    def within_space(self, indices: list[int]) -> Point:
        pairs = zip(indices, self.space.dimensions, strict=True)
        return tuple(min(max(index, 0), len(each.values) - 1) for index, each in pairs)

    def changed_places(self, child: list[int]) -> list[int]:
        return [place for place, home in enumerate(self.space.baseline) if child[place] != home]

    def nudged(self, child: list[int]) -> list[int]:
        """Move some of the changed settings up or down, more often a little than a lot."""
        for place in self.changed_places(child):
            if self.random.random() < 0.6:
                furthest = len(self.space.dimensions[place].values) / 2
                child[place] += self.random.choice([-1, 1]) * int(furthest ** self.random.random())
        return child

    def varied(self, child: list[int]) -> list[int]:
        """Give one setting any of its values, and now and then some more."""
        place = self.random.randrange(len(child))
        child[place] = self.random.randrange(len(self.space.dimensions[place].values))
        return self.varied(child) if self.random.random() < 0.25 else child

    def traded(self, child: list[int]) -> list[int]:
        """Undo one change, and perhaps make up for it with another."""
        homes = self.space.baseline
        if optional := [place for place in self.changed_places(child) if homes[place] != UNLISTED]:
            place = self.random.choice(optional)
            child[place] = homes[place]
        if self.random.random() < 1 / 3:
            return child
        return self.random.choice([self.nudged, self.varied])(child)

    def crossed(self, child: list[int]) -> list[int]:
        """Take some of another parent's changes."""
        other = list(self.random.choice(self.parents))
        for place in self.changed_places(other):
            child[place] = self.random.choice([child[place], other[place]])
        return child
