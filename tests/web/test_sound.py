"""Music, effects, voice and captions, in Chromium."""

import json
import re
from contextlib import ExitStack
from itertools import count, pairwise
from typing import get_args

import pytest
from playwright.sync_api import expect

from companion.core.announcer import Effect
from companion.games.registry import GAMES
from tests.support.announced import SLOT, STATIC, books
from tests.support.fit import LANGUAGES, Walk
from tests.support.pages import render
from tests.support.room import Room

EFFECTS = [name for kind in get_args(Effect) for name in get_args(kind)]
# Notes the effects, the captions, and how many sounds of any kind have been started.
LISTEN = """window.effects = []; window.captions = []; window.started = 0;
    for (const { prototype } of [AudioBufferSourceNode, OscillatorNode]) {
        const { start } = prototype;
        prototype.start = function (...when) { started++; start.apply(this, when); };
    }
    addEventListener("DOMContentLoaded", async () => {
        const note = ({ target: { dataset: { text } } }) => text && text !== captions.at(-1) && captions.push(text);
        new MutationObserver((changes) => changes.forEach(note))
            .observe(document.getElementById("captions"), { subtree: true, attributeFilter: ["data-text"] });
        const { EFFECTS } = await import("/static/effects.js");
        for (const [name, play] of Object.entries(EFFECTS)) {
            EFFECTS[name] = (...to) => effects.push(name) && play(...to);
        }
    });"""
RENDER = """async ([effect, game, danger]) => {
    const [{ wire }, { EFFECTS }, { playStep }] = await Promise.all(
        ["sound", "effects", "music"].map((name) => import(`/static/${name}.js`)));
    const mixer = wire(new OfflineAudioContext(1, 22050 * (effect ? 2 : 4), 22050));
    let steps = 0;
    if (effect) EFFECTS[effect](mixer.effects, 0.2);
    const score = game && await (await fetch(`/static/${game}/music.json`)).json();
    for (let at = 0; score && at < 4; ) at = playStep(mixer.music, at, score, danger, steps++);
    const samples = (await mixer.audio.startRendering()).getChannelData(0);
    return { peak: samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0), notes: started };
}"""
ids = count()


def tap(room, kind, phone=None, **fields):
    view = room.table.service.view(None)
    body = {"id": f"sound {next(ids)}", "type": kind, "match": view["match"], "turn": view["turn"]}
    assert room.table.service.tap(phone, body | fields) is None


def light_a_bomb(room):
    """Returns its code."""
    tap(room, "start", game="defuse", options={"number": 4, "expert": 1})
    tap(room, "play", move={"type": "begin"})
    return room.table.service.queue.ask(lambda: room.table.service._table.referee.match.state.code)


def cut(room, code, *wires):
    for wire in wires:
        tap(room, "play", move={"type": "cut", "wire": wire, "tool": code[wire - 1]})


def listen(page):
    page.add_init_script(LISTEN)
    page.reload()
    page.click("h1")
    return page


def hears(page, caption):
    page.wait_for_function("(caption) => captions.some((text) => text.includes(caption))", arg=caption)


def mixed(page, node):
    return page.evaluate("async (node) => (await import('/static/sound.js')).channels()[node].gain.value", node)


@pytest.fixture
def kiosk(room):
    room.serve()
    for name in "Anna", "Xaver":
        tap(room, "arrive", f"{name}'s phone", name=name, sit=True)
    return listen(room.open("/kiosk"))


@pytest.fixture(scope="module")
def modules(browser, tmp_path_factory):
    """One page for the tests that only call the modules."""
    with ExitStack() as stack:
        room = Room(browser, tmp_path_factory.mktemp("sound"), stack)
        room.serve()
        yield listen(room.open("/kiosk"))


def test_two_quick_moves_are_both_told_and_an_undo_a_reload_and_a_reconnect_are_not(room, kiosk):
    clips = []
    kiosk.on("response", lambda response: response.url.endswith(".mp3") and response.ok and clips.append(response.url))
    code = light_a_bomb(room)
    kiosk.wait_for_function("() => effects.length")
    cut(room, code, 1, 2)
    hears(kiosk, "cuts wire 1.")
    hears(kiosk, "cuts wire 2.")
    assert kiosk.evaluate("effects") == ["start", "cut", "cut"]
    assert {"A match flares", "Snip!", "A steady beat"} <= set(kiosk.evaluate("captions"))
    assert any("/voice/en/wire-2-" in clip for clip in clips)

    tap(room, "revise", step=room.table.service.view(None)["game"]["log"][-1]["step"])
    expect(kiosk.locator(".wire.cut")).to_have_count(1)
    expect(kiosk.locator("#captions .speech")).to_be_hidden()
    kiosk.route("**/stream", lambda route: route.abort())
    kiosk.evaluate("dispatchEvent(new Event('online'))")
    expect(kiosk.locator("#offline")).to_be_visible()
    cut(room, code, 2)
    kiosk.unroute("**/stream")
    expect(kiosk.locator(".wire.cut")).to_have_count(2)
    assert kiosk.evaluate("effects") == ["start", "cut", "cut"]

    kiosk.reload()
    kiosk.click("h1")
    kiosk.wait_for_function("() => started")  # the music goes on
    tap(room, "play", move={"type": "wait"})
    hears(kiosk, "You wait")
    assert kiosk.evaluate("[effects, captions.filter((text) => text.includes('cuts'))]") == [["wait"], []]


@pytest.mark.parametrize("way", [pytest.param("mute", marks=pytest.mark.accept), "quiet"])
def test_mute_and_quiet_mode_silence_everything_but_the_captions(room, kiosk, way):
    code = light_a_bomb(room)
    kiosk.wait_for_function("() => started > 20")
    kiosk.get_by_role("button", name="Mute").click() if way == "mute" else tap(room, "quiet", on=True)
    expect(kiosk.locator("#silenced")).to_have_js_property("hidden", False)
    started = kiosk.evaluate("started")
    cut(room, code, 1)
    hears(kiosk, "cuts wire 1.")
    assert (kiosk.evaluate("started"), mixed(kiosk, "master")) == (started, 0)


@pytest.mark.accept
def test_a_phone_is_silent_until_it_is_asked_and_then_speaks_its_own_language(room):
    room.serve()
    anna = listen(room.phone("Anna", locale="de"))
    tap(room, "arrive", name="Xaver")
    code = light_a_bomb(room)
    expect(anna.locator("#prompt")).to_be_visible()
    assert anna.evaluate("[started, captions]") == [0, []]
    anna.evaluate("document.getElementById('sound').showModal()")
    anna.click("[data-toggle=speaks]")
    with anna.expect_response(re.compile("/voice/de/draht-1-")):
        cut(room, code, 1)
    hears(anna, "trennt Draht 1.")


@pytest.mark.accept
def test_each_volume_is_its_own_and_is_remembered_and_the_test_works_on_a_plain_page(room, kiosk):
    kiosk.evaluate("document.getElementById('sound').showModal()")
    kiosk.get_by_label("Music").fill("0")
    kiosk.get_by_label("Effects").fill("0.5")
    page = '<html lang="en">' + render("volumes.html", "en") + render("captions.html", "en")
    kiosk.route("**/plain", lambda route: route.fulfill(body=page, content_type="text/html; charset=utf-8"))
    kiosk.goto(kiosk.url.replace("kiosk", "plain"))
    kiosk.click("#with-captions")
    with kiosk.expect_response(re.compile("/voice/en/this-is-your-announcer")):
        kiosk.click("#test-sound")
    hears(kiosk, "Good luck!")
    assert [mixed(kiosk, channel) for channel in ("music", "effects", "voice")] == [0, 0.25, 1]
    assert kiosk.evaluate("effects") == ["cut"]


def test_speech_never_lags_behind_play(modules):
    """Moves come four times as fast as they can be told. Each sentence here takes two seconds to read."""
    modules.clock.install()
    modules.evaluate("""async () => {
        const { tell, prompt } = await import("/static/voice.js");
        const sentence = (kind, move) => [{ caption: `${kind} ${move}`.padEnd(25, "."), clips: [] }];
        window.lags = {};
        const madeAt = [];
        new MutationObserver(([{ target }]) => {
            const [, said, move] = target.dataset.text.match(/(\\w+ (\\d+))/) ?? [];
            if (said) lags[said] = performance.now() - madeAt[move];
        }).observe(document.querySelector("#captions .speech"), { attributes: true });
        for (let move = 0; move < 30; move++) setTimeout(() => {
            madeAt[move] = performance.now();
            tell(sentence("move", move));
            prompt(sentence("turn", move));
        }, 500 * move);
    }""")
    modules.clock.run_for(30_000)
    lags = modules.evaluate("lags")
    assert [said for said in lags if said.startswith("turn")] == ["turn 29"]
    assert ({"move 0", "move 1", "move 29"} <= {*lags}, len(lags) < 15) == (True, True)
    assert max(lag for said, lag in lags.items() if said.startswith("move")) <= 5000


@pytest.mark.accept
def test_every_effect_is_heard_and_the_music_gets_busier_and_nothing_clips(modules):
    peaks = {effect: modules.evaluate(RENDER, [effect])["peak"] for effect in EFFECTS}
    assert {effect: peak for effect, peak in peaks.items() if not 0.15 < peak <= 1} == {}
    for game in GAMES:
        before = {"notes": modules.evaluate("started"), "peak": 1}
        music = [before, *(modules.evaluate(RENDER, [None, game, danger]) for danger in range(5))]
        notes = [later["notes"] - earlier["notes"] for earlier, later in pairwise(music)]
        assert all(fewer < more for fewer, more in pairwise(notes)), (game, notes)
        assert all(0.05 < each["peak"] <= 1 for each in music)


def test_players_are_called_by_name_if_it_is_recorded_and_never_two_alike(modules):
    def called(*names):
        return modules.evaluate(
            """async (names) => {
                const book = await (await import("/static/phrases.js")).phrasebook();
                const players = names.map((name, id) => ({ id, name }));
                const clips = ({ id }) => book.say(["passes", { name: id }], players).clips;
                return players.map((player) => clips(player).slice(0, -2).join(" "));
            }""",
            names,
        )

    assert called("anna", "JORG 🎲", "Xaver", "Ötzi", "李") == ["Anna", "Jörg", "Agent X", "Agent O", "Agent 5"]
    assert called("Anna B.", "Anna Klein", "Xaver", "Xenia", "{name}") == [
        *("Anna B", "Anna K", "Agent 3", "Agent 4", "Agent N")
    ]
    assert called("Anna", "Anna 2", "Alfons") == ["Agent 1", "Agent 2", "Agent A"]


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_phrase_word_name_and_number_has_its_clips(modules, language):
    column, clips = ["en", "de"].index(language), json.loads((STATIC / f"voice/{language}.json").read_text("utf-8"))
    names = json.loads((STATIC / "names.json").read_text("utf-8"))
    wanted = {*names}
    for game in GAMES:
        phrases = [(key, texts) for book in books(game) for key, texts in book["phrases"].items()]
        assert all(sorted(re.findall(SLOT, en)) == sorted(re.findall(SLOT, de)) for _, (en, de) in phrases)
        spoken = [[key, {slot: [] for slot in re.findall(SLOT, texts[0])}] for key, texts in phrases if key != "left"]
        spoken += [["total", {"name": [], "number": list(range(-999, 1000))}]] * (game == "explosiv")
        wanted |= {word[column] for book in books(game) for kind in book["words"].values() for word in kind.values()}
        wanted |= {
            *modules.evaluate(
                """async ([game, language, phrases]) => {
                    const book = await (await import("/static/phrases.js")).phrasebook(game, language);
                    return phrases.flatMap((phrase) => book.say(phrase).clips);
                }""",
                [game, language, spoken],
            )
        }
    assert wanted - {","} == {*clips}
    assert {*clips.values()} == {path.name for path in (STATIC / "voice" / language).iterdir()}


def test_every_sound_has_a_caption_in_both_languages():
    captions = books(None)[0]["captions"]
    assert {*captions} == {*EFFECTS, *(f"music {danger}" for danger in range(5))}
    assert all(english and german for english, german in captions.values())


def test_all_of_it_takes_less_than_15_mb():
    folders = [STATIC, *(game.pages / "static" for game in GAMES.values())]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in (".mp3", ".json", ".js")]
    assert 1_000_000 < sum(path.stat().st_size for path in files) < 15_000_000


@pytest.mark.accept
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_sound_sheet_fits(room, language):
    room.serve()
    walk = Walk()
    for page in room.open("/kiosk", locale=language), room.phone("Anna", locale=language):
        page.evaluate("document.documentElement.classList.add('muted')")
        page.evaluate("document.getElementById('sound').showModal()")
        walk.at_each_size("sound", page)
    walk.check()
