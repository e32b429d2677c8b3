from crawler.changes.rivals import on_trial
from crawler.changes.spots import RIVALLING, recall, remember
from crawler.core.model import DAY


def test_two_wordings_are_noise_once_they_have_taken_turns_on_two_days():
    stored = remember({}, [f"{RIVALLING}r1"], (), 10 * DAY)
    assert [on_trial({"r1"}, recall(stored, day * DAY), day * DAY) for day in (10.5, 11)] == [{"r1"}, set()]
