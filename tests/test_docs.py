"""Every link and path in the docs leads somewhere."""

import re

import pytest

from tests.support.places import ROOT
from vision.training import recipe

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = "companion", "errors", "firmware", "hardware", "vision", "web"


def links(page):
    """Each with its anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_and_paths_lead_somewhere(page):
    paths = re.findall(rf"`((?:{'|'.join(SOURCES)}|tests|scripts)/[\w./-]*)`", page.read_text("utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [(to, at) for to, at in links(page) if not to.exists() or (at and at not in anchors(to))] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {to for to, _ in links(PAGES[0])} == set()


def test_the_pages_that_the_source_names_are_there():
    source = "".join(file.read_text("utf-8") for top in SOURCES for file in (ROOT / top).rglob("*.py"))
    named = set(re.findall(r"docs/[\w/-]+\.md", source))
    assert (len(named) > 2, {path for path in named if not (ROOT / path).exists()}) == (True, set())


def test_the_recipe_makes_every_net_that_is_shipped():
    shipped = {path.stem for path in (ROOT / "vision/weights").glob("*.onnx")}
    assert {name for name, *_ in recipe.commands()} == shipped - {"baseline"}
