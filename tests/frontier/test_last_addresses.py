from types import SimpleNamespace

from crawler.core.model import DAY, Origin
from crawler.frontier import last_addresses
from crawler.frontier.last_addresses import LastAddresses

ADDRESS = "127.0.0.2"
QUEUE = SimpleNamespace(origin=Origin(1, "http://a.test"), server=SimpleNamespace(address=ADDRESS))


def test_the_last_address_serves_for_three_days_without_dns_and_anew_after_an_answer(db, monkeypatch):
    def run(day, *, dns_answers):
        monkeypatch.setattr(last_addresses, "time", SimpleNamespace(time=lambda: day * DAY))
        addresses = LastAddresses(db, SimpleNamespace(stale_hosts=set() if dns_answers else {"a.test"}))
        if (last := addresses.of(QUEUE)) or dns_answers:
            addresses.note_lookup(QUEUE)
        return last

    assert [run(day, dns_answers=False) for day in (10, 12, 14, 90)] == [ADDRESS, ADDRESS, None, None]
    run(91, dns_answers=True)
    assert run(98, dns_answers=False) == ADDRESS
