from crawler.frontier.link_kinds import SAMPLES, LinkKinds, form_of, link_kind

SITE = "https://a.test"


def kind_of(text, query="title=A&action=edit", *, is_sole=False):
    return link_kind(f"{SITE}/index.php?{query}", SITE, text, is_sole=is_sole)


def requests_until_it_waits(kinds, links, **verdict):
    """Each sample is answered before the next link comes."""
    for number, kind in enumerate(links):
        if kinds.group_to_wait_with(kind):
            return number
        kinds.note_nothing(kind, **verdict)
    return None


def new_kinds(has_documents=False, waiting=()):
    return LinkKinds(lambda first, last: has_documents, waiting)


def test_a_kind_is_its_text_and_its_keys():
    assert kind_of("Edit") == kind_of("Edit", "action=history&title=B")
    assert kind_of("Edit") != kind_of("Read")
    assert form_of(kind_of("Edit")) == form_of(kind_of("Read")) != form_of(kind_of("Edit", "title=A&oldid=1"))


def test_clearer_evidence_takes_fewer_samples():
    assert requests_until_it_waits(new_kinds(), [kind_of("More")] * 20) == SAMPLES
    assert requests_until_it_waits(new_kinds(), [kind_of("More")] * 20, clearly=True) == 4
    assert requests_until_it_waits(new_kinds(), [kind_of("Edit", is_sole=True)] * 20, clearly=True) == 2


def test_links_with_many_texts_wait_by_their_form():
    assert requests_until_it_waits(new_kinds(), [kind_of(f"Missing {n}") for n in range(20)]) == SAMPLES


def test_a_kind_that_has_led_to_a_document_in_any_crawl_never_waits():
    assert requests_until_it_waits(new_kinds(has_documents=True), [kind_of("More")] * 20) is None


def test_samples_under_way_count_and_a_document_among_them_ends_the_wait():
    kinds, kind = new_kinds(), kind_of("More")
    assert not any(kinds.group_to_wait_with(kind) for _ in range(SAMPLES))
    kinds.note_nothing(kind)
    kinds.note_nothing(kind)
    assert kinds.group_to_wait_with(kind) == kind
    assert kinds.note_something(kind) == [kind]
    assert requests_until_it_waits(kinds, [kind] * 20) is None


def test_a_form_whose_first_samples_are_still_being_read_is_delayed_but_not_for_ever():
    kinds, links = new_kinds(), [kind_of(f"Name {n}") for n in range(5)]
    for kind in links[:4]:
        assert not kinds.awaits_samples(kind) and not kinds.group_to_wait_with(kind)
    assert kinds.awaits_samples(links[4])
    assert not all(kinds.awaits_samples(links[4]) for _ in range(1000))


def test_new_links_of_a_kind_that_waited_before_are_sampled_and_may_end_its_wait():
    kinds = new_kinds(waiting=[kind := kind_of("Details")])
    assert kinds.group_to_wait_with(kind) is None
    assert kinds.note_something(kind) == [kind]


def spot_checks(pages, links_on_each, *, clearly):
    """The pages of which a link is requested while its kind waits."""
    kinds, kind = new_kinds(), kind_of("Download")
    for _ in range(SAMPLES):
        kinds.note_nothing(kind, clearly=clearly)
    finders = [page for page in range(1, pages + 1) for _ in range(links_on_each)]
    return [page for page in finders if kinds.group_to_wait_with(kind, page) is None]


def test_dead_links_get_more_spot_checks_than_closed_ones():
    assert spot_checks(2000, 1, clearly=True) == [128, 1024]
    assert spot_checks(100, 1, clearly=False) == [4, 8, 16, 32, 64]


def test_a_page_that_lists_many_links_of_a_kind_gets_a_sample_of_its_own():
    assert set(spot_checks(20, 5, clearly=False)) == set(range(1, 21))
    assert spot_checks(20, 5, clearly=True) == [1, 2, 4, 8, 16]


def test_titled_links_with_one_key_are_all_requested():
    kinds = [kind_of(f"Report {n}", f"id={n}") for n in range(40)]
    assert requests_until_it_waits(new_kinds(), kinds, clearly=True) is None
    assert requests_until_it_waits(new_kinds(), [kind_of("Print", "print=1")] * 20) == SAMPLES


def test_the_missing_files_of_a_few_old_posts_do_not_hold_back_the_others():
    assert requests_until_it_waits(new_kinds(), [kind_of("Download")] * 50, is_broken=True) == 4 * SAMPLES


def test_a_language_switch_never_waits():
    assert [kind_of(text, "lang=x") for text in ("English", "EN", "Ελληνικά")] == [None] * 3
