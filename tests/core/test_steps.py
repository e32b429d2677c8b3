import asyncio

from crawler.core.steps import Lockstep, at_once


def steps(name, log):
    log.append(f"{name}1")
    yield
    if name == "bad":
        raise ValueError(name)
    log.append(f"{name}2")
    return name


def together(names, log, cancelled=None):
    async def run():
        lockstep = Lockstep()
        results = {name: lockstep.do(steps(name, log)) for name in names}
        if cancelled:
            results.pop(cancelled).cancel()
        return await asyncio.gather(*results.values(), return_exceptions=True)

    return asyncio.run(run())


def test_at_once_gives_the_result():
    log = []
    assert (at_once(steps("a", log)), log) == ("a", ["a1", "a2"])


def test_each_step_is_taken_by_all_in_turn():
    log = []
    assert together(["a", "b"], log) == ["a", "b"]
    assert log == ["a1", "b1", "a2", "b2"]


def test_one_that_fails_or_is_cancelled_costs_no_other():
    log = []
    error, result = together(["bad", "a", "b"], log, cancelled="a")
    assert (repr(error), result, log) == ("ValueError('bad')", "b", ["bad1", "b1", "b2"])


def test_many_are_not_all_begun_at_once():
    log, names = [], [f"{number}:" for number in range(100)]
    assert together(names, log) == names
    assert log.index("0:2") < log.index("99:1")
