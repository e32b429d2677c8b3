"""scrapyd-deploy builds its egg through this file. All is declared in pyproject.toml."""

from setuptools import setup

setup()
