import asyncio

from crawler.core.steps import at_once, in_turns


def steps(name, log):
    log.append(f"{name}1")
    yield
    log.append(f"{name}2")
    return name


def test_at_once_gives_the_result():
    log = []
    assert (at_once(steps("a", log)), log) == ("a", ["a1", "a2"])


def test_tasks_take_each_step_in_turn():
    log = []

    async def one(name):
        return await in_turns(steps(name, log))

    async def both():
        return await asyncio.gather(one("a"), one("b"))

    assert asyncio.run(both()) == ["a", "b"]
    assert log == ["a1", "b1", "a2", "b2"]
