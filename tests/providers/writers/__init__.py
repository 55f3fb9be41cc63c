"""The scripted match in each provider's layout. Each writer returns its files' contents by name."""

from tests.providers.writers.for_impect import impect
from tests.providers.writers.for_opta import opta, statsperform
from tests.providers.writers.for_sportec import sportec
from tests.providers.writers.for_statsbomb import statsbomb
from tests.providers.writers.for_wyscout import wyscout_open, wyscout_v2, wyscout_v3

WRITERS = {
    writer.__name__: writer
    for writer in (statsbomb, opta, statsperform, sportec, impect, wyscout_open, wyscout_v2, wyscout_v3)
}
