"""Templates in each language. They need no request, so streams can render them too."""

import io
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

import segno
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup
from segno.helpers import make_wifi_data

from web.rendering.fragment_cache import FragmentCache

LANGUAGES = "en", "de"
WEB = Path(__file__).parents[1]  # laid out like a game's pages: templates/, static/ and its catalogs


def _translations(language: str, folders: list[Path]) -> NullTranslations:
    """Compiled here, so that there is no build step to forget. A subject may have a catalog of its own: sound.de.po."""
    merged = Translations()
    for path in (path for folder in folders for path in sorted(folder.glob(f"*{language}.po"))):
        compiled = io.BytesIO()
        with path.open("rb") as source:
            write_mo(compiled, read_po(source))
        compiled.seek(0)
        merged.merge(Translations(compiled))
    return merged


@lru_cache(8)
def _qr(text: str) -> str:
    return segno.make(text, error="m", micro=False).svg_data_uri(border=3, light="white", omitsize=True)


def _wifi_qr(name: str, password: str) -> str:
    return _qr(make_wifi_data(name, password or None, "WPA" if password else None))


def _percent(chance: float, language: str) -> str:
    """Only a certainty is 0 or 100."""
    shown = "<1" if 0 < chance < 0.01 else ">99" if 0.99 < chance < 1 else round(100 * chance)
    return f"{shown}\N{NARROW NO-BREAK SPACE}%" if language == "de" else f"{shown}%"


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict. Jinja's ChainMap is copied key by key at each import, which costs fifty phones a sixth more."""
        return {**self.globals, **(d or {})}


class _SharedCode(BytecodeCache):
    """A template's code is the same in every language, so it is compiled and kept once."""

    def __init__(self) -> None:
        self._code: dict[str, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.key)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.code


def _gettext(translations: NullTranslations) -> Callable[..., Markup]:
    """As the extension's own, but escaping each text once. That saves fifty phones another sixth."""
    translated = cache(lambda text: Markup(translations.gettext(text)))
    return lambda text, **values: translated(text) % values if "%" in text else translated(text)


class Renderer:
    """`games` has each one's folder of pages. Its templates go by names such as `game/kiosk.html`."""

    def __init__(self, games: Mapping[str, Path]) -> None:
        self._games = games
        self._code = _SharedCode()
        self._environments = {language: self._environment(language) for language in LANGUAGES}

    def _game_files(self, pattern: str) -> list[str]:
        """Within /static."""
        statics = {name: folder / "static" for name, folder in self._games.items()}
        return [f"{name}/{path.name}" for name, folder in statics.items() for path in sorted(folder.glob(pattern))]

    def _environment(self, language: str) -> Environment:
        of_games = {name: FileSystemLoader(folder / "templates") for name, folder in self._games.items()}
        environment = _Environment(
            loader=ChoiceLoader([FileSystemLoader(WEB / "templates"), PrefixLoader(of_games)]),
            extensions=["jinja2.ext.i18n"],
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
            bytecode_cache=self._code,
        )
        translations = _translations(language, [WEB, *self._games.values()])
        environment.install_gettext_translations(translations, newstyle=True)  # type: ignore[attr-defined]
        environment.globals["_"] = _gettext(translations)
        environment.filters["percent"] = partial(_percent, language=language)
        environment.globals.update(language=language, qr=_qr, wifi_qr=_wifi_qr, remember=FragmentCache())
        environment.globals.update(game_names=list(self._games), game_files=cache(self._game_files))
        return environment

    def __call__(self, template: str, language: str, /, **context: object) -> str:
        return self._environments[language].get_template(template).render(context)

    def compile_ahead(self) -> None:
        """Or the first move that needs a template would wait for it."""
        for environment in self._environments.values():
            for template in environment.list_templates():
                environment.get_template(template)


def renderer_for(games: Mapping[str, Path]) -> Renderer:
    """Shared, since compiling the templates takes seconds."""
    return _shared(tuple(games.items()))


@cache
def _shared(games: tuple[tuple[str, Path], ...]) -> Renderer:
    return Renderer(dict(games))
