"""Templates in each language. They need no request, so streams can render them too."""

import io
from functools import cache, lru_cache, partial
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

import segno
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from segno.helpers import make_wifi_data

from web.templating import Compiled, Templates

LANGUAGES = "en", "de"
TRANSLATIONS = Path(__file__).parent / "translations"
COMPILED = Compiled()


def _translations(language: str) -> NullTranslations:
    """Compiled here, so that there is no build step to forget."""
    if language == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (TRANSLATIONS / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


@lru_cache(8)
def _qr(text: str) -> str:
    return segno.make(text, error="m", micro=False).svg_data_uri(border=3, light="white", omitsize=True)


def _wifi_qr(name: str, password: str) -> str:
    return _qr(make_wifi_data(name, password or None, "WPA" if password else None))


def _percent(chance: float, language: str) -> str:
    """Only a certainty is 0 or 100."""
    shown = "<1" if 0 < chance < 0.01 else ">99" if 0.99 < chance < 1 else round(100 * chance)
    return f"{shown}\N{NARROW NO-BREAK SPACE}%" if language == "de" else f"{shown}%"


@cache
def _environment(language: str) -> Environment:
    environment = Templates(
        loader=PackageLoader("web"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=COMPILED,
    )
    translations = _translations(language)
    translated = cache(lambda text: Markup(translations.gettext(text)))
    environment.install_gettext_translations(translations, newstyle=True)  # type: ignore[attr-defined]
    environment.filters["percent"] = partial(_percent, language=language)
    environment.globals.update(language=language, qr=_qr, wifi_qr=_wifi_qr)
    # As the extension's own, in a fraction of the time.
    environment.globals["_"] = lambda text, **values: translated(text) % values if "%" in text else translated(text)
    return environment


def render(template: str, language: str, **context: object) -> str:
    return _environment(language).get_template(template).render(context)


def compile_ahead() -> None:
    """Or the first move that needs a template would wait for it."""
    for environment in map(_environment, LANGUAGES):
        for template in environment.list_templates():
            environment.get_template(template)
