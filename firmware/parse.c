// Reads a host's line. One with any field out of range is refused whole.

#include <ctype.h>
#include <string.h>

#include "prop.h"

static const char *at;
static bool sound;  // so far

static bool is_next(const char *choices) { return *at && strchr(choices, *at); }

static char one_of(const char *choices) {
    if (is_next(choices)) return *at++;
    sound = false;
    return 0;
}

static char letter(const char *choices) {
    one_of(" ");
    return one_of(choices);
}

static uint16_t number(uint16_t least, uint16_t most) {
    uint16_t value = letter("0123456789") - '0';
    for (uint8_t digits = 1; digits < 4 && isdigit(*at); digits++) value = 10 * value + *at++ - '0';
    if (value < least || value > most) sound = false;
    return value;
}

static void read_setup(Setup *setup) {
    setup->pixels = number(1, MOST_PIXELS);
    setup->lamp_pixels = number(0, setup->pixels - 1);
    setup->brightness = number(1, 100);
    setup->milliamps = number(FEWEST_MILLIAMPS, MOST_MILLIAMPS);
}

static void read_panel(Panel *panel) {
    panel->mood = letter(MOOD_LETTERS);
    panel->fuse = number(0, WHOLE_FUSE);
    panel->needle_us = number(SHORTEST_PULSE, LONGEST_PULSE);
    one_of(" ");
    for (uint8_t i = 0; i < 4; i++) {
        if (i == 2 && (panel->colon = *at == ':')) at++;
        panel->digits[i] = one_of(DISPLAY_SIGNS);
    }
    panel->lamps[0] = letter(LAMP_LETTERS);
    for (panel->lamp_count = 1; panel->lamp_count < MOST_LAMPS && is_next(LAMP_LETTERS); panel->lamp_count++)
        panel->lamps[panel->lamp_count] = *at++;
    panel->button = letter(BUTTON_LETTERS);
    panel->quiet = letter("01") == '1';
    panel->cue = letter(CUE_LETTERS "-");
    panel->cue_number = one_of("0123456789");
}

bool parse(const char *text, Line *line) {
    at = text;
    sound = true;
    line->kind = one_of("CS");
    line->number = number(0, 99);
    if (line->kind == 'C')
        read_setup(&line->setup);
    else
        read_panel(&line->panel);
    return sound && !*at;
}
