"""Optional dependencies."""

from importlib.util import find_spec

from crawler.core.errors import CannotRun


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise CannotRun(f'{module} is not installed; in a checkout of Rampilo, run: pip install -e ".[{extra}]"')
