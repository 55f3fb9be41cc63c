"""Which matches, teams and competitions of different providers are the same."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import combinations, product

from footy_dagster.actions.identities.names import STAND_IN, Name, team_likeness, team_words
from footy_dagster.actions.identities.records import DAY, KICKOFF_SLACK, Groups, Records, Side, Team, time_apart

# A line-up with this many names can tell one match from another, if this share of them is in the other.
FEWEST_NAMED, LINEUP_SHARE = 7, 0.6
# By the likeness of two teams' names: the players that they must have in common, and their share of the smaller squad.
SHARED_PLAYERS = {3: (2, 0.0), 2: (3, 0.2), 1: (4, 0.25), 0: (8, 0.6)}
# After this long a team may have none of its players left.
SQUAD_LIFE = 4 * 365 * DAY
# Two leagues are one if some season of each has this many teams in common, and this share of the smaller.
SHARED_TEAMS, TEAM_SHARE = 4, 0.6


def same_matches(records: Records, teams: Groups) -> list[tuple[Side, Side]]:
    """Pairs of sides that are one team in one match, whoever is said to be at home."""
    likeness = cache(
        lambda a, b: 3 if teams[a] == teams[b] else team_likeness(*(records.teams[t].name for t in (a, b)))
    )
    names = cache(lambda side: [name for own in side.players if (name := records.players[own].name).words])
    words = cache(lambda side: {word for name in names(side) for word in name.words})

    def is_among(name: Name, others: list[Name]) -> bool:
        # Those with a word in common come first, which spares nearly all the slow comparisons.
        return any(map(name.fits, sorted(others, key=lambda other: name.words.isdisjoint(other.words))))

    def same_lineup(a: Side, b: Side) -> bool:
        few, many = sorted((a, b), key=lambda side: len(names(side)))
        needed = LINEUP_SHARE * len(names(few))
        found = (is_among(name, names(many)) for name in names(few))
        return len(words(a) & words(b)) >= needed and sum(found) >= needed

    def same(a: Side, b: Side) -> bool:
        pairs = (a, b), (a.opponent, b.opponent)
        if all(teams[ours.team_id] == teams[theirs.team_id] for ours, theirs in pairs):
            return True
        # A club's women's or youth team shares its name, but not its players or its score.
        if all(len(names(side)) >= FEWEST_NAMED for pair in pairs for side in pair):
            return all(same_lineup(*pair) for pair in pairs)
        low, high = sorted(likeness(ours.team_id, theirs.team_id) for ours, theirs in pairs)
        return (high >= 2 or low >= 1) if a.score and b.score else (high >= 2 and low >= 1)

    found = [
        (a, b)
        for a, home in _same_day(records.sides[::2])
        for b in (home, home.opponent)
        if (a.score == b.score or not (a.score and b.score)) and same(a, b)
    ]
    return found + [(a.opponent, b.opponent) for a, b in found]


def _same_day(sides: Iterable[Side]) -> Iterator[tuple[Side, Side]]:
    """Pairs from different providers."""
    dated: dict[str, list[tuple[float, Side]]] = defaultdict(list)
    for kickoff, side in sorted(((s.kickoff, s) for s in sides if s.kickoff is not None), key=lambda pair: pair[0]):
        dated[side.provider].append((kickoff, side))
    for ours, theirs in combinations(dated.values(), 2):
        kickoffs = [kickoff for kickoff, _ in theirs]
        for kickoff, side in ours:
            first, stop = (bisect_left(kickoffs, kickoff + slack) for slack in (-KICKOFF_SLACK, KICKOFF_SLACK + 1))
            yield from ((side, other) for _, other in theirs[first:stop])


def link_teams(
    records: Records, teams: Groups, matches: Collection[tuple[Side, Side]], namesakes: Iterable[tuple[str, str]]
) -> None:
    """By matches in common, then by name and players in common, and last by name and league."""
    met = Counter((a.team_id, b.team_id) for a, b in matches)
    teams.join_best(((count, *pair) for pair, count in met.items()), "match")

    def possible(a: Team, b: Team) -> bool:
        return a.sections == b.sections and not any(_same_day(a.sides + b.sides))

    shared: Counter[tuple[str, ...]] = Counter()
    for pair in namesakes:
        clubs = ({side.team_id for side in records.players[own].sides} for own in pair)
        shared.update({tuple(sorted(both)) for both in product(*clubs)})
    candidates = []
    for (ours, theirs), count in shared.items():
        if count > 1 and teams.may_join(ours, theirs):
            a, b = records.teams[ours], records.teams[theirs]
            likeness, share = team_likeness(a.name, b.name), count / min(len(a.squad), len(b.squad))
            # A country can take most of its players from one club.
            same_sort = likeness or _in_a_league(a) == _in_a_league(b)
            fewest, least_share = SHARED_PLAYERS[likeness]
            if count >= fewest and share >= least_share and same_sort and possible(a, b):
                candidates.append(((likeness == 3, share), ours, theirs))
    teams.join_best(candidates, "players")

    by_name = defaultdict(list)
    for own, team in records.teams.items():
        if (name := " ".join(team_words(team.name))) and not STAND_IN.fullmatch(name):
            by_name[name].append(own)
    pairs = [
        (ours, theirs, a, b)
        for same_name in by_name.values()
        for ours, theirs in combinations(same_name, 2)
        for a, b in [(records.teams[ours], records.teams[theirs])]
        if teams[ours] == teams[theirs]
        or (teams.may_join(ours, theirs) and possible(a, b) and _no_squads_to_compare(a, b))
    ]
    # One name in common is chance, as Montevideo has a Liverpool. Several in two competitions are not.
    leagues = [set(product(*({side.competition for side in team.sides} for team in pair[2:]))) for pair in pairs]
    support = Counter(both for met_in in leagues for both in met_in)
    backed = [(max(support[both] for both in met_in), *pair[:2]) for pair, met_in in zip(pairs, leagues, strict=True)]
    teams.join_best((candidate for candidate in backed if candidate[0] >= SHARED_TEAMS), "name")


def _in_a_league(team: Team) -> bool:
    return not all(side.is_cup for side in team.sides)


def _no_squads_to_compare(a: Team, b: Team) -> bool:
    return not (a.squad and b.squad) or time_apart(a.sides, b.sides) >= SQUAD_LIFE


def link_competitions(
    records: Records, competitions: Groups, teams: Groups, matches: Iterable[tuple[Side, Side]]
) -> None:
    """By matches in common, or else by teams in common. Cups share their teams, so their names must agree too."""
    met = Counter((a.competition, b.competition) for a, b in matches)
    competitions.join_best(((n, *pair) for pair, n in met.items() if all(own in competitions for own in pair)), "match")
    entrants = defaultdict(set)
    for side in records.sides:
        if side.competition in competitions:
            entrants[side.competition, side.season, side.is_cup].add(teams[side.team_id])
    candidates = []
    for ((a, _, a_cup), ours), ((b, _, b_cup), theirs) in combinations(entrants.items(), 2):
        if (count := len(ours & theirs)) and competitions.may_join(a, b):
            share, same_name = count / min(len(ours), len(theirs)), team_words(a) == team_words(b)
            if same_name or (not a_cup and not b_cup and count >= SHARED_TEAMS and share >= TEAM_SHARE):
                candidates.append(((same_name, share), a, b))
    competitions.join_best(candidates, "teams")
