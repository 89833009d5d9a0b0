#include "fixed/magnitude.h"

/* Every value halfway between two ls_fixed has 33 decimals, so later ones cannot change the rounding. */
enum { DECIDING_DECIMALS = 33 };

/* Far beyond the length of any text, so an exponent held at this gives the same result as the true one. */
#define EXPONENT_LIMIT (INT64_C(1) << 56)

typedef struct span {
    const char *at, *end;
} span;

typedef struct decimal {
    bool negative;
    span whole, fraction;
    int64_t exponent;
} decimal;

static int64_t length_of(span text)
{
    return text.end - text.at;
}

static bool take(span *text, char wanted)
{
    const bool found = text->at < text->end && *text->at == wanted;
    text->at += found;
    return found;
}

static bool take_sign(span *text)
{
    return !take(text, '+') && take(text, '-');
}

static span take_digits(span *text)
{
    span digits = {text->at, text->at};
    while (digits.end < text->end && *digits.end >= '0' && *digits.end <= '9') ++digits.end;
    text->at = digits.end;
    return digits;
}

static bool take_exponent(span *text, int64_t *exponent)
{
    const bool negative = take_sign(text);
    const span digits = take_digits(text);
    int64_t size = 0;
    for (const char *at = digits.at; at < digits.end && size < EXPONENT_LIMIT; ++at) size = size * 10 + (*at - '0');
    *exponent = negative ? -size : size;
    return length_of(digits) > 0;
}

static bool split(span text, decimal *number)
{
    number->negative = take_sign(&text);
    number->whole = take_digits(&text);
    take(&text, '.');
    number->fraction = take_digits(&text);
    number->exponent = 0;
    if ((take(&text, 'e') || take(&text, 'E')) && !take_exponent(&text, &number->exponent)) return false;
    return length_of(text) == 0 && length_of(number->whole) + length_of(number->fraction) > 0;
}

/* Counted from the first digit written, with zeros on both sides. */
static uint64_t digit_at(const decimal *number, int64_t index)
{
    const int64_t in_fraction = index - length_of(number->whole);
    if (index < 0 || in_fraction >= length_of(number->fraction)) return 0;
    return (uint64_t)((in_fraction < 0 ? number->whole.at[index] : number->fraction.at[in_fraction]) - '0');
}

ls_result ls_fixed_parse(const char *text, size_t length, ls_fixed *value)
{
    decimal number;
    if (!text || !value || !split((span){text, text + length}, &number)) return LS_ERROR_INVALID;
    const int64_t point = length_of(number.whole) + number.exponent;
    const int64_t written = length_of(number.whole) + length_of(number.fraction);

    uint64_t whole = 0;
    for (int64_t i = 0; i < point && (i < written || whole != 0); ++i) {
        whole = whole * 10 + digit_at(&number, i);
        if (whole > UINT64_C(1) << 31) return LS_ERROR_LIMIT;
    }
    /* Nested floors equal one floor, so this is exactly floor(fraction * 2^33). */
    uint64_t halves = 0;
    for (int i = DECIDING_DECIMALS; i-- > 0;) halves = (halves + (digit_at(&number, point + i) << 33)) / 10;

    const uint64_t magnitude = (whole << 32) + (halves + 1) / 2;
    if (magnitude > magnitude_of(saturated(number.negative))) return LS_ERROR_LIMIT;
    *value = with_sign(number.negative, magnitude);
    return LS_OK;
}

/* The fewest decimals that read back as `fraction` / 2^32. Ten always do. Returns how many. */
static int shortest_decimals(uint64_t fraction, uint64_t *decimals)
{
    uint64_t power_of_five = 1;
    for (int count = 0;; ++count, power_of_five *= 5) {
        const int shift = 32 - count;
        *decimals = (fraction * power_of_five + (UINT64_C(1) << (shift - 1))) >> shift;
        if (((*decimals << shift) + power_of_five / 2) / power_of_five == fraction) return count;
    }
}

static char *put_digits(char *text, uint64_t value, int count)
{
    for (int i = count; i-- > 0; value /= 10) text[i] = (char)('0' + value % 10);
    return text + count;
}

size_t ls_fixed_print(ls_fixed value, char text[LS_FIXED_TEXT_SIZE])
{
    const uint64_t magnitude = magnitude_of(value), whole = magnitude >> 32;
    int whole_count = 1;
    for (uint64_t rest = whole; rest >= 10; rest /= 10) ++whole_count;
    uint64_t decimals;
    const int decimal_count = shortest_decimals(magnitude & UINT32_MAX, &decimals);

    char *at = text;
    if (value < 0) *at++ = '-';
    at = put_digits(at, whole, whole_count);
    if (decimal_count > 0) *at++ = '.';
    at = put_digits(at, decimals, decimal_count);
    *at = '\0';
    return (size_t)(at - text);
}
