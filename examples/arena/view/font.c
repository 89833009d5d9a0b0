/* A font of five by five dots, so that the game needs no files. */
#include "paint.h"

#include <ctype.h>
#include <string.h>

static const char CHARACTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:.,-!'";

/* Each character's rows from the top, with its leftmost dot in bit 4. */
static const uint8_t ROWS[sizeof CHARACTERS - 1][5] = {
    {14, 17, 31, 17, 17}, {30, 17, 30, 17, 30}, {15, 16, 16, 16, 15}, {30, 17, 17, 17, 30}, {31, 16, 30, 16, 31},
    {31, 16, 30, 16, 16}, {15, 16, 19, 17, 15}, {17, 17, 31, 17, 17}, {14, 4, 4, 4, 14},    {1, 1, 1, 17, 14},
    {17, 18, 28, 18, 17}, {16, 16, 16, 16, 31}, {17, 27, 21, 17, 17}, {17, 25, 21, 19, 17}, {14, 17, 17, 17, 14},
    {30, 17, 30, 16, 16}, {14, 17, 17, 18, 13}, {30, 17, 30, 18, 17}, {15, 16, 14, 1, 30},  {31, 4, 4, 4, 4},
    {17, 17, 17, 17, 14}, {17, 17, 17, 10, 4},  {17, 17, 21, 27, 17}, {17, 10, 4, 10, 17},  {17, 10, 4, 4, 4},
    {31, 2, 4, 8, 31},    {14, 17, 17, 17, 14}, {4, 12, 4, 4, 14},    {30, 1, 14, 16, 31},  {30, 1, 14, 1, 30},
    {18, 18, 31, 2, 2},   {31, 16, 30, 1, 30},  {14, 16, 30, 17, 14}, {31, 1, 2, 4, 4},     {14, 17, 14, 17, 14},
    {14, 17, 15, 1, 14},  {0, 4, 0, 4, 0},      {0, 0, 0, 0, 4},      {0, 0, 0, 4, 8},      {0, 0, 14, 0, 0},
    {4, 4, 4, 0, 4},      {4, 4, 0, 0, 0}};

static void paint_character(SDL_Renderer *renderer, float left, float top, float dot, char character)
{
    const char *found = strchr(CHARACTERS, toupper((unsigned char)character));
    for (int row = 0; found && row < 5; ++row)
        for (int column = 0; column < 5; ++column)
            if (ROWS[found - CHARACTERS][row] & 16 >> column)
                SDL_RenderFillRectF(renderer,
                                    &(SDL_FRect){left + (float)column * dot, top + (float)row * dot, dot, dot});
}

void paint_text(SDL_Renderer *renderer, SDL_FPoint at, float anchor, float dot, SDL_Color color, const char *text)
{
    const float left = SDL_floorf(at.x - anchor * ((float)strlen(text) * 6 - 1) * dot);
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    for (size_t i = 0; text[i]; ++i) paint_character(renderer, left + (float)i * 6 * dot, at.y, dot, text[i]);
}
