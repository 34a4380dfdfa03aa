from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from companion.games.registry import pages_of_games
from web.rendering.renderer import renderer_for

# What the service and the pages add to a table's view.
EXTRAS = {
    "simulated": False,
    "recording": False,
    "addresses": ["pi.test"],
    "port": 8000,
    "at_table": True,
    "wifi": None,
}


def render(template, language, **context):
    return renderer_for(pages_of_games())(template, language, **context)


def texts_in(folder):
    found = extract_from_dir(folder / "templates", [("**.html", "jinja2")], {"**.html": {"silent": "false"}})
    return {text for _, _, text, _, _ in found}


def german_in(folder):
    """The texts that its catalogs translate."""
    texts = set()
    for path in folder.glob("*de.po"):
        with path.open("rb") as file:
            catalog = read_po(file)
        assert list(catalog.check()) == []
        texts |= {message.id for message in catalog if message.id and message.string}
    return texts
