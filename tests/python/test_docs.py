"""The examples in the docs and the docstrings print what they show."""

import doctest
import importlib

import pytest
import sudoku_check as sc
from support import ROOT


def test_the_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 30) == (0, True)


@pytest.mark.parametrize("name", sorted({"sudoku_check", *(getattr(sc, name).__module__ for name in sc.__all__)}))
def test_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert (failed, attempted > 0) == (0, True)
