"""The host's parser."""

from hypothesis import given
from hypothesis import strategies as st

from hardware.prop.lines import Acknowledgement, Greeting, Listener, framed

two_digits = st.integers(0, 99)
junk = st.binary(max_size=90) | st.text("$*A BOM019\n", max_size=12).map(str.encode)


def test_the_checksum_is_crc_16_ccitt_false():
    assert framed("123456789") == b"$123456789*29B1\n"


@given(st.lists(st.tuples(junk, two_digits, two_digits), max_size=8), st.randoms())
def test_each_line_is_heard_once_through_any_junk_and_however_it_is_cut_up(lines, rng):
    data = b"".join(noise + framed(f"A {line:02} {presses:02}") for noise, line, presses in lines)
    listener, heard = Listener(), []
    while data:
        size = rng.randint(1, 40)
        heard, data = heard + listener.hear(data[:size]), data[size:]
    assert heard == [Acknowledgement(line, presses) for _, line, presses in lines]


@given(
    st.text(st.characters(codec="ascii"), max_size=30) | st.from_regex(r"(A|BOMB)( -?[0-9x]{0,3}){0,3}", fullmatch=True)
)
def test_a_line_with_a_good_checksum_is_understood_rightly_or_not_at_all(text):
    for line in Listener().hear(framed(text)):
        kind, *numbers = text.split()
        assert line == (Greeting(int(numbers[0])) if kind == "BOMB" else Acknowledgement(*map(int, numbers)))


def test_no_single_wrong_or_lost_byte_makes_another_line():
    good = framed("A 41 07")
    for place in range(len(good)):
        for wrong in b"", *(bytes([byte]) for byte in range(256)):
            assert Listener().hear(good[:place] + wrong + good[place + 1 :] + b"\n") in ([], [Acknowledgement(41, 7)])
