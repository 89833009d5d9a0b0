/* What peers must have in common, in enough detail to say what differs. */
#include "core/base/hash.h"
#include "core/world/world.h"
#include "net/match.h"
#include "replay/text.h"

enum { LISTED_ASSETS = 64, ASSET_PREFIX_BYTES = 4 };

static const ls_layout *settings_layout(void)
{
    return ls_section_layout(LS_SECTION_SETTINGS);
}

static void put_assets(ls_draft *draft, const ls_match *match)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < match->assets.count; ++i) sum += match->assets.items[i].name.low;
    ls_put(draft, sum, 8);
    ls_put(draft, match->assets.count, 4);
    for (uint32_t i = 0; i < match->assets.count && match->assets.count <= LISTED_ASSETS; ++i)
        ls_put(draft, match->assets.items[i].name.high >> 32, ASSET_PREFIX_BYTES);
}

void ls_fingerprint_take(ls_match *match)
{
    const ls_saved_state *start = ls_saved(match, match->present);
    ls_draft draft = {0};
    ls_put(&draft, LS_PROTOCOL_VERSION, 2);
    ls_put(&draft, ls_physics_revision(), 4);
    ls_put(&draft, match->def.game_version, 8);
    ls_put(&draft, match->def.match_id, 8);
    ls_put(&draft, match->def.input_size, 1);
    ls_put(&draft, match->def.state_count, 1);
    uint64_t settings[LS_MAX_RECORD_SIZE / 8];
    ls_record_swap(settings_layout(), read_settings(&match->world->state), settings);
    ls_put_bytes(&draft, settings, settings_layout()->size);
    put_assets(&draft, match);
    for (uint32_t section = 0; section < LS_SECTION_COUNT; ++section)
        ls_put(&draft, ls_world_section_hash(match->world, section), 8);
    for (uint32_t i = 0; i < match->def.state_count; ++i) ls_put(&draft, start->game_hashes[i], 8);
    match->fingerprint.size = draft.size;
    memcpy(match->fingerprint.bytes, draft.bytes, draft.size);
}

typedef struct comparison {
    ls_reader own, *theirs;
    ls_text reason;
} comparison;

static bool number_differs(comparison *c, uint32_t size, const char *name)
{
    const uint64_t own = ls_read_uint(&c->own, size), theirs = ls_read_uint(c->theirs, size);
    if (own != theirs) ls_text_add(&c->reason, "%s is %" PRIu64 " here, %" PRIu64 " there", name, own, theirs);
    return own != theirs;
}

static bool hash_differs(comparison *c, const char *prefix, const char *name, const char *suffix)
{
    const uint64_t own = ls_read_uint(&c->own, 8), theirs = ls_read_uint(c->theirs, 8);
    if (own != theirs)
        ls_text_add(&c->reason, "the starting hash of %s%s%s is %016" PRIx64 " here, %016" PRIx64 " there", prefix,
                    name, suffix, own, theirs);
    return own != theirs;
}

static bool settings_differ(comparison *c)
{
    const ls_layout *layout = settings_layout();
    const unsigned char *own = ls_read_bytes(&c->own, layout->size), *theirs = ls_read_bytes(c->theirs, layout->size);
    for (uint32_t i = 0; theirs && i < layout->field_count; ++i) {
        const ls_field *field = &layout->fields[i];
        /* The step number and the key counter are left to the starting hash. */
        if (field->offset < offsetof(ls_settings_record, tuning)) continue;
        if (memcmp(own + field->offset, theirs + field->offset, ls_field_size(field)) == 0) continue;
        ls_text_add(&c->reason, "the setting %s is ", field->name);
        ls_text_add_value(&c->reason, field, own);
        ls_text_add(&c->reason, " here, ");
        ls_text_add_value(&c->reason, field, theirs);
        ls_text_add(&c->reason, " there");
        return true;
    }
    return false;
}

static ls_reader read_asset_list(ls_reader *reader, uint32_t count)
{
    const size_t size = count <= LISTED_ASSETS ? (size_t)count * ASSET_PREFIX_BYTES : 0;
    const unsigned char *bytes = ls_read_bytes(reader, size);
    return ls_reader_of(bytes, bytes ? size : 0);
}

/* Both lists are in order of name. */
static void name_an_odd_asset(ls_text *reason, ls_reader own, ls_reader theirs)
{
    while (own.left || theirs.left) {
        const uint64_t here = own.left ? ls_take(&own, ASSET_PREFIX_BYTES) : UINT64_MAX;
        const uint64_t there = theirs.left ? ls_take(&theirs, ASSET_PREFIX_BYTES) : UINT64_MAX;
        if (here == there) continue;
        ls_text_add(reason, "; the one whose name begins %08" PRIx64 " is only %s", earlier(here, there),
                    here < there ? "here" : "there");
        return;
    }
}

static bool assets_differ(comparison *c)
{
    const uint64_t own_sum = ls_read_uint(&c->own, 8), their_sum = ls_read_uint(c->theirs, 8);
    const uint32_t own_count = ls_take(&c->own, 4), their_count = ls_take(c->theirs, 4);
    const ls_reader own = read_asset_list(&c->own, own_count), theirs = read_asset_list(c->theirs, their_count);
    if (own_sum == their_sum && own_count == their_count) return false;
    ls_text_add(&c->reason, "the assets differ: %u here, %u there", own_count, their_count);
    if (own_count <= LISTED_ASSETS && their_count <= LISTED_ASSETS) name_an_odd_asset(&c->reason, own, theirs);
    return true;
}

uint32_t ls_fingerprint_compare(const ls_match *match, ls_reader *theirs, char *reason, size_t capacity)
{
    comparison c = {ls_reader_of(match->fingerprint.bytes, match->fingerprint.size), theirs,
                    ls_text_in(reason, capacity)};
    if (number_differs(&c, 2, "the protocol version")) return LS_MISMATCH_PROTOCOL;
    if (number_differs(&c, 4, "the physics revision")) return LS_MISMATCH_REVISION;
    if (number_differs(&c, 8, "game_version") || number_differs(&c, 8, "match_id") ||
        number_differs(&c, 1, "input_size") || number_differs(&c, 1, "state_count"))
        return LS_MISMATCH_GAME;
    if (settings_differ(&c)) return LS_MISMATCH_SETTINGS;
    if (assets_differ(&c)) return LS_MISMATCH_ASSETS;
    for (uint32_t section = 0; section < LS_SECTION_COUNT; ++section)
        if (hash_differs(&c, "the world's ", ls_section_name(section), "")) return LS_MISMATCH_START;
    for (uint32_t i = 0; i < match->def.state_count; ++i)
        if (hash_differs(&c, "the game's state \"", match->states[i].name, "\"")) return LS_MISMATCH_START;
    return 0;
}
