from crawler.store.rendering import KindRecord, Rendering, load_kinds, load_rendering, save_kind, save_rendering


def test_an_old_verdict_is_forgotten_unless_it_was_for_the_browser(db):
    records = [KindRecord(1, 2**62, 2, False, 900), KindRecord(1, 5, 1, True, 10), KindRecord(1, 6, 4, False, 10)]
    for record in (KindRecord(1, 2**62, 1, False, 1), *records, KindRecord(2, 5, 1, True, 900)):
        save_kind(db, record)
    assert sorted(load_kinds(db, 1, since=500), key=lambda record: -record.kind) == records[:2]


def test_a_rendering_is_replaced_and_removed(db):
    for rendering in (Rendering(1, 2, frozenset()), Rendering(2**62, 3, frozenset({4, 2**62})), None):
        save_rendering(db, 7, rendering)
        assert load_rendering(db, 7) == rendering
