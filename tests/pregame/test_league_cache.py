import pandas as pd

from footy_dagster.pressure.pregame.league_cache import LeagueCache
from footy_dagster.storage.settings import Places
from tests.pregame.leagues import build, club_names, season

CLUBS = club_names(6)
NOW, BEFORE = season(CLUBS, 2020), season(CLUBS, 2019)
VALUES = "team,date,squad_value\n" + "".join(f"{club},2020-01-01,{9**size}\n" for size, club in enumerate(CLUBS))


def test_a_kept_season_is_the_one_simulated_afresh_whatever_changes(tmp_path):
    def both(*arguments):
        cache = LeagueCache(tmp_path / "cache", "1")
        kept, _ = build(tmp_path, *arguments, league=cache, simulated=True)
        cache.forget_others()
        pd.testing.assert_frame_equal(kept, build(tmp_path, *arguments, simulated=True)[0])
        [file] = cache.folder.iterdir()
        return file.name, file.stat().st_mtime_ns

    first = both(NOW[:15])
    assert both(NOW[:15]) == first
    places = {build(tmp_path, NOW)[0]["competition"][0]: Places(relegated=2)}
    changes = [NOW], [NOW, [BEFORE]], [NOW, [BEFORE, VALUES]], [NOW, [BEFORE, VALUES], places]
    assert len({first[0], *(both(*arguments)[0] for arguments in changes)}) == 5
