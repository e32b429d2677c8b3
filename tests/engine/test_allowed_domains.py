import pytest

from crawler.core.errors import WrongUsage
from crawler.core.scope import Scope, StartSites, StartSitesAndSubdomains
from crawler.engine.allowed_domains import AllowedDomains


@pytest.mark.parametrize(
    ("scope", "domains", "followed"),
    [
        (StartSites, None, ["a.test"]),
        (StartSites, ["A.test:8080"], ["a.test", "x.a.test"]),
        (StartSites, ["b.test"], ["a.test", "b.test"]),
        (StartSitesAndSubdomains, ["x.a.test", "b.test"], ["a.test", "x.a.test"]),
        (Scope, ["b.test"], ["a.test", "b.test"]),
    ],
)
def test_domains_replace_the_default_scope_and_narrow_others(scope, domains, followed):
    follows = AllowedDomains(domains).applied_to(scope)(["http://a.test/"]).follows
    assert [host for host in ("a.test", "x.a.test", "b.test", "notb.test") if follows(f"http://{host}/")] == followed


@pytest.mark.parametrize("domains", ["a.test", ["https://a.test/"], [""]])
def test_what_is_no_list_of_names_is_refused(domains):
    with pytest.raises(WrongUsage, match="allowed_domains"):
        AllowedDomains(domains)
