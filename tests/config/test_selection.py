from crawler.config.selection import Selection


def test_another_name_of_the_site_gets_the_same_pattern():
    erased = [f"https://{host}/blog/{number}" for host in ("a.test", "b.test") for number in range(30)]
    rules = Selection("https://a.test/blog/*").rules([*erased, "https://a.test/?p=1,2"])
    assert rules == ["https://a.test/blog/*", "a.test/?p=1%2C2$", "b.test/blog/*"]


def test_one_copy_does_not_shut_out_its_whole_host():
    assert Selection("a.test/*").rules(["https://a.test/x", "https://b.test/x"]) == ["a.test/*", "b.test/x$"]
