/* The input is a state's image, which is what lies behind a portable snapshot's check value. */
#include "core/base/vector.h"
#include "core/state/sections.h"
#include "core/world/serialize.h"
#include "fuzz/harness.h"
#include "replay/records.h"
#include "support/tour.h"

#include <math.h>
#include <string.h>

static uint32_t below(ls_random *random, uint32_t limit)
{
    return (uint32_t)ls_random_below(random, limit);
}

/* A bound of the field's range, or a value of any magnitude within it. */
static uint64_t bits_in_range(ls_random *random, const ls_field *field)
{
    if (field->type == LS_FIELD_U64) return below(random, 4) ? below(random, 16) : UINT64_MAX - below(random, 3);
    if (field->type == LS_FIELD_FIXED)
        return (uint64_t)(ls_random_int(random, -1, 1) * (LS_WORLD_EDGE >> below(random, 48)));
    const double bound = below(random, 3) ? field->most : field->least;
    const int halvings = below(random, 3) ? (int)below(random, bound > 1e20 ? 150 : 50) : 0;
    const double value = fmin(fmax(ldexp(bound, -halvings), field->least), field->most);
    if (field->type != LS_FIELD_FLOAT) return (uint64_t)fmin(fmax(value, 0), UINT32_MAX);
    const float rounded = fabs(value) < 1e-18 ? 0 : (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

static void change_a_field(ls_random *random, const ls_portable_section *section)
{
    ls_section number = 0;
    while (number < LS_SECTION_COUNT && strcmp(ls_section_name(number), section->stored.layout.name) != 0) ++number;
    if (number == LS_SECTION_COUNT || !ls_layouts_alike(ls_section_layout(number), &section->stored.layout)) return;
    const ls_layout *layout = ls_section_layout(number);
    const ls_field *field = &layout->fields[below(random, layout->field_count)];
    const size_t size = LS_ELEMENT_SIZE(field->type), at = field->offset + size * below(random, field->count);
    unsigned char *record = (unsigned char *)section->records + (size_t)below(random, section->count) * layout->size;
    const unsigned char *other = section->records + (size_t)below(random, section->count) * layout->size;
    const uint64_t bits = bits_in_range(random, field);
    if (below(random, 6))
        for (size_t i = 0; i < size; ++i) record[at + i] = (unsigned char)(bits >> 8 * i);
    else
        memmove(record + field->offset, other + field->offset, ls_field_size(field));
}

/* Returns the new size. */
static size_t drop_a_record(ls_random *random, const ls_portable_section *section, const uint8_t *data, size_t size)
{
    const size_t stride = section->stored.layout.size;
    unsigned char *record = (unsigned char *)section->records + below(random, section->count) * stride;
    memmove(record, record + stride, (size_t)(data + size - record) - stride);
    --((unsigned char *)section->records)[-4];
    return size - stride;
}

/* Most changes of bytes are refused by the field tables, so most mutations here keep to them. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    ls_random random = ls_random_from_seed(seed);
    const ls_span image = {data, size};
    if (!below(&random, 4) || ls_state_check_framing(image, NULL) != LS_OK)
        return LLVMFuzzerMutate(data, size, capacity);
    for (uint32_t changes = 1 + below(&random, 3); changes > 0; --changes) {
        ls_portable_reader sections = ls_sections_of(image);
        ls_portable_section section;
        for (uint32_t skipped = below(&random, sections.sections_left) + 1; skipped > 0; --skipped)
            HOLDS(ls_sections_next(&sections, &section));
        if (!below(&random, 20)) return drop_a_record(&random, &section, data, size);
        change_a_field(&random, &section);
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static tour props;
    if (!props.bundle) HOLDS(tour_open(&props, NULL) == LS_OK);
    ls_world *world = new_fuzz_world(ls_world_default().settings);
    const uint64_t hash = ls_world_hash(world);
    HOLDS(ls_world_deserialize(world, data, size, NULL, 0) != LS_ERROR_MEMORY);
    if (ls_world_read_image(world, data, size, props.assets, TOUR_ASSETS) == LS_OK) {
        exercise(world);
        /* Removal walks every link that the loader made. */
        for (uint64_t key = 1; key < 16; key += 1 + size % 3) ls_body_destroy(world, (ls_body){key});
        HOLDS(ls_world_step(world) == LS_OK);
    } else {
        HOLDS(ls_world_hash(world) == hash && ls_world_error(world)[0]);
        check_printable(ls_world_error(world));
    }
    ls_world_destroy(world);
    return 0;
}
