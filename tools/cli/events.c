#include "events.h"
#include "print.h"

#include <inttypes.h>

static const struct {
    const char *name;
    const char *subject; /* what `a` is the key of, if the event is not about two shapes */
} types[] = {[LS_EVENT_CONTACT_END] = {"contact_end", NULL},
             [LS_EVENT_CONTACT_BEGIN] = {"contact_begin", NULL},
             [LS_EVENT_HIT] = {"hit", NULL},
             [LS_EVENT_SENSOR_EXIT] = {"sensor_exit", NULL},
             [LS_EVENT_SENSOR_ENTER] = {"sensor_enter", NULL},
             [LS_EVENT_WAKE] = {"wake", "body"},
             [LS_EVENT_SLEEP] = {"sleep", "body"},
             [LS_EVENT_MOVE] = {"move", "body"},
             [LS_EVENT_JOINT_BREAK] = {"joint_break", "joint"},
             [LS_EVENT_CHARACTER_TOUCH] = {"character_touch", NULL},
             [LS_EVENT_BOND_BREAK] = {"bond_break", NULL},
             [LS_EVENT_SPLIT] = {"split", NULL},
             [LS_EVENT_DEBRIS_GONE] = {"debris_gone", "body"}};

static void print_event_line(uint64_t step, const ls_event *event)
{
    printf("step %" PRIu64 ": %s ", step, types[event->type].name);
    if (types[event->type].subject)
        printf("%s %" PRIu64, types[event->type].subject, event->a);
    else if (event->type == LS_EVENT_BOND_BREAK)
        printf("body %" PRIu64 " shapes %" PRIu32 " and %" PRIu32, event->a, event->shape_a, event->shape_b);
    else if (event->type == LS_EVENT_SPLIT)
        printf("body %" PRIu64 " from body %" PRIu64, event->b, event->a);
    else
        printf("body %" PRIu64 " shape %" PRIu32 ", body %" PRIu64 " shape %" PRIu32, event->a, event->shape_a,
               event->b, event->shape_b);
    if (event->type == LS_EVENT_HIT || event->type == LS_EVENT_CHARACTER_TOUCH) {
        printf(": %.2f m/s, %.4g N s, at (%.3f, %.3f, %.3f)", (double)event->speed, (double)event->impulse,
               ls_fixed_to_double(event->point.x), ls_fixed_to_double(event->point.y),
               ls_fixed_to_double(event->point.z));
        if (event->triangle != LS_NO_TRIANGLE)
            printf(", triangle %" PRIu32 ", material %" PRIu32, event->triangle, event->material);
    }
    putchar('\n');
}

static void print_json_event(uint64_t step, const ls_event *event)
{
    printf("\n  {\"step\": %" PRIu64 ", \"type\": \"%s\", ", step, types[event->type].name);
    if (types[event->type].subject)
        printf("\"%s\": %" PRIu64, types[event->type].subject, event->a);
    else
        printf("\"bodies\": [%" PRIu64 ", %" PRIu64 "], \"shapes\": [%" PRIu32 ", %" PRIu32 "]", event->a, event->b,
               event->shape_a, event->shape_b);
    if (event->type == LS_EVENT_HIT || event->type == LS_EVENT_CHARACTER_TOUCH) {
        print_json_position("point", event->point);
        print_json_vector("normal", event->normal);
        printf(", \"speed\": %.9g, \"impulse\": %.9g", (double)event->speed, (double)event->impulse);
        if (event->triangle != LS_NO_TRIANGLE)
            printf(", \"triangle\": %" PRIu32 ", \"material\": %" PRIu32, event->triangle, event->material);
    }
    putchar('}');
}

static uint64_t print_each_event(const ls_world *world, ls_position origin, uint64_t printed, const char *separator,
                                 void (*print)(uint64_t step, const ls_event *event))
{
    for (uint32_t type = 0; type < sizeof types / sizeof *types; ++type) {
        uint32_t count = 0;
        const ls_event *events = ls_world_events(world, type, &count);
        for (uint32_t i = 0; i < count; ++i) {
            ls_event event = events[i];
            event.point = ls_fixed_vec3_sub(event.point, origin);
            if (printed++) fputs(separator, stdout);
            print(ls_world_step_number(world) - 1, &event);
        }
    }
    return printed;
}

void print_event_lines(const ls_world *world, ls_position origin)
{
    print_each_event(world, origin, 0, "", print_event_line);
}

uint64_t print_json_events(const ls_world *world, ls_position origin, uint64_t printed)
{
    return print_each_event(world, origin, printed, ",", print_json_event);
}
