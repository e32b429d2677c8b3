import pytest

from crawler.engine.own_arguments import split_arguments
from crawler.spiders.base import TextSpider


class Mine(TextSpider):
    name = "mine"
    year = "2020"
    unit: str

    def __init__(self, term="winter", seeds=None, **more):
        super().__init__(**more)

    def course(self, response):
        return response.url, self.member, [getattr(self, "level", None) for _ in response]


@pytest.mark.parametrize(
    ("name", "for_spider", "for_plan"),
    [
        *((own, True, False) for own in ("year", "unit", "term", "member", "level")),
        *(
            (other, False, True)
            for other in ("url", "revisit", "membr", "revisti", "course", "name", "worker", "rules")
        ),
        ("seeds", True, True),
        ("_job", True, True),
    ],
)
def test_an_argument_is_the_spider_s_own_if_its_code_names_it(name, for_spider, for_plan):
    assert tuple(map(bool, split_arguments(Mine, TextSpider, {name: "x"}))) == (for_spider, for_plan)
