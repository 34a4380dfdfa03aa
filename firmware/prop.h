// What the prop's parts share. docs/build/protocol.md describes the lines that fill these in.
#pragma once

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <stdbool.h>
#include <stdint.h>

#include "tables.h"  // pins, tunes, letters and limits, which hardware/firmware.py writes from the host's own

#define TICK_MS 20                   // one servo period
#define FRAME_MS (2 * TICK_MS)       // of the strip
#define FLASH_FRAMES (360 / FRAME_MS)  // between two rises of any light, so that no second holds more than three
#define DISPLAY_SIGNS "0123456789_-SHDC"

#define SET(port, bit) ((port) |= _BV(bit))
#define CLEAR(port, bit) ((port) &= ~_BV(bit))

typedef struct {
    uint8_t pixels, lamp_pixels, brightness;
    uint16_t milliamps;
} Setup;

typedef struct {
    char mood;
    uint16_t fuse, needle_us;
    char digits[4];
    bool colon;
    char lamps[MOST_LAMPS];
    uint8_t lamp_count;
    char button;
    bool quiet;
    char cue;
    uint8_t cue_number;
} Panel;

typedef struct {
    char kind;  // 'C' with a setup, or 'S' with a panel
    uint8_t number;
    union {
        Setup setup;
        Panel panel;
    };
} Line;

typedef struct {
    uint8_t green, red, blue;  // as the strip wants them
} Colour;

// serial.c
extern volatile uint8_t received[256], received_end;
void serial_start(void);
const char *serial_line(void);  // what stands between $ and *, once a line with the right checksum is complete
void serial_say(const char *text);

static inline __attribute__((always_inline)) void serial_receive(void) { received[received_end++] = UDR0; }

// parse.c
bool parse(const char *text, Line *line);

// picture.c
void picture_draw(Colour *pixels, const Setup *setup, const Panel *panel, char cue, uint16_t cue_ms);

// strip.c
void strip_start(void);
void strip_show(Colour *pixels, const Setup *setup);

// sound.c
void sound_start(void);
void sound_play(char cue, uint16_t cue_ms);

// needle.c
void needle_start(void);
void needle_move(uint16_t us);  // 0 lets it go

// display.c
void display_start(void);
void display_show(const Panel *panel);

// button.c
void button_start(void);
bool button_was_pressed(void);
void button_light(char how);
