import numpy as np
import pytest

from footy_dagster.ratings.options.linear import shares
from footy_dagster.ratings.options.network import Network, Training


@pytest.mark.parametrize("nobody", [0, 1])
def test_it_learns_chances_that_are_no_straight_line_and_is_saved_whole(nobody, tmp_path):
    random = np.random.default_rng(0)
    scene = np.repeat(np.arange(6000), random.integers(1, 6, 6000))
    features = {"length": random.uniform(0, 40, len(scene)), "noise": random.normal(size=len(scene))}
    chance = shares(1 - ((features["length"] - 15) / 8) ** 2, scene, nobody)
    above = chance.cumsum() - np.append(0, np.bincount(scene, chance).cumsum())[scene] - random.random(6000)[scene]
    Network.fit(features, scene, (above > 0) & (above <= chance), Training((16, 8), 8, 1e-2, 0.1)).save(tmp_path / "n")
    network = Network.load(tmp_path / "n.npz")
    assert np.abs(network.predict(features, scene) - chance).mean() < 0.02
    assert np.isfinite(network.predict({"length": np.array([np.nan, 1e9]), "noise": np.zeros(2)}, np.arange(2))).all()
