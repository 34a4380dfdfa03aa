"""FUSE's moves, tapped as a player would."""

from playwright.sync_api import expect

from companion.games.fuse.rules import moves as m


def sheet(page, selector):
    page.locator(f"dialog[open] {selector}").first.click()


def face(page, die):
    sheet(page, f'[aria-label="{die}"]')


def choose(page, die):
    page.locator(f'.loose [value="{die}"]').first.check()


def space(page, move):
    """On the card, and again on its sheet if that opens."""
    there = f'[data-space="{move.space}"]'
    expect(page.locator(f"#bomb-{move.card} [aria-disabled]")).to_have_count(0)
    page.locator(f"#bomb-{move.card} {there}").evaluate("space => space.scrollIntoView({block: 'center'})")
    page.click(f"#bomb-{move.card} {there}", force=True)  # the card's button may lie over it
    if page.locator("dialog[open]").count():
        sheet(page, f"{there} button:visible")


def tap_in(page, move):
    match move:
        case m.Draw():
            page.click("#bag")
        case m.Roll():
            page.click("#tap-in")
            for tapped, die in enumerate(move.dice):
                expect(page.locator(".loose:not(.stray)")).to_have_count(tapped)
                face(page, die)
        case m.Place():
            choose(page, move.die)
            space(page, move)
        case m.GiveBack():
            space(page, move)
        case m.Reroll():
            choose(page, move.was)
            page.click(f'[data-takes="{move.was}"] [data-open=unused]')
            face(page, f" {move.number}")
        case m.RollAgain():
            choose(page, move.was)
            page.click(f'.choices[data-takes="{move.was}"] button')
        case m.Take():
            page.click(f"#centre #bomb-{move.card}")
