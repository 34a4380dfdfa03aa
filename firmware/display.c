// Four digits and a colon on a TM1637. Everything is sent each time, so a loose wire mends itself.

#include <string.h>
#include <util/delay.h>

#include "prop.h"

#define WRITE_DIGITS 0x40
#define FIRST_DIGIT 0xC0
#define SWITCH_ON 0x8B  // at half brightness
#define COLON 0x80  // of the second digit

// In the order of DISPLAY_SIGNS. An S looks like a 5, and a D is written small so that it differs from 0.
static const uint8_t SEGMENTS[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F,
                                   0x00, 0x40, 0x6D, 0x76, 0x5E, 0x39};

// Both lines are driven both ways: the usual modules' capacitors make their pull-ups too slow.
static void lines(bool clock, bool data) {
    if (!clock) {
        CLEAR(CLOCK_PORT, CLOCK_BIT);
        _delay_us(2);  // data that moves before the clock has fallen is a start or a stop
    }
    data ? SET(DATA_PORT, DATA_BIT) : CLEAR(DATA_PORT, DATA_BIT);
    if (clock) SET(CLOCK_PORT, CLOCK_BIT);
    _delay_us(5);
}

void display_start(void) {
    lines(true, true);
    SET(CLOCK_DDR, CLOCK_BIT);
    SET(DATA_DDR, DATA_BIT);
}

static void command(const uint8_t *bytes, uint8_t count) {
    lines(true, false);
    while (count--) {
        // The ninth bit is low, as the display's own acknowledgement is, so that the two never fight.
        for (uint8_t bit = 0, byte = *bytes++; bit < 9; bit++, byte >>= 1) {
            lines(false, byte & 1);
            lines(true, byte & 1);
        }
    }
    lines(false, false);
    lines(true, false);
    lines(true, true);
}

void display_show(const Panel *panel) {
    const char *signs = DISPLAY_SIGNS;
    uint8_t digits[5] = {FIRST_DIGIT};
    for (uint8_t i = 0; i < 4; i++) digits[i + 1] = SEGMENTS[strchr(signs, panel->digits[i]) - signs];
    if (panel->colon) digits[2] |= COLON;
    command(&(uint8_t){WRITE_DIGITS}, 1);
    command(digits, sizeof digits);
    command(&(uint8_t){SWITCH_ON}, 1);
}
