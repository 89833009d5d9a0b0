/* Line segments: the cores of capsules, and the edges of boxes and hulls. */
#pragma once
#include "core/geometry/manifold.h"

/* Segments whose angle has a larger sine than this touch at one point only. */
#define LS_PARALLEL_SINE 0.25f

typedef struct ls_segment {
    ls_vec3 center;
    ls_vec3 axis; /* unit */
    float half_length;
} ls_segment;

LS_KERNEL ls_segment segment_of(ls_vec3 center, ls_vec3 axis, float half_length)
{
    const ls_segment segment = {center, axis, half_length};
    return segment;
}

/* If the ends coincide, its axis is any. */
LS_KERNEL ls_segment segment_between(ls_vec3 from, ls_vec3 to)
{
    const ls_vec3 step = vec3_sub(to, from);
    const float length = vec3_length(step);
    return segment_of(vec3_scale(vec3_add(from, to), 0.5f),
                      length > 1e-15f ? vec3_scale(step, 1.0f / length) : vec3_of(0.0f, 1.0f, 0.0f), 0.5f * length);
}

LS_KERNEL ls_vec3 segment_at(ls_segment segment, float along)
{
    return vec3_add_scaled(segment.center, segment.axis, along);
}

LS_KERNEL float segment_nearest(ls_segment segment, ls_vec3 point)
{
    return float_clamp(vec3_dot(vec3_sub(point, segment.center), segment.axis), -segment.half_length,
                       segment.half_length);
}

typedef struct ls_crossing {
    float along_a, along_b; /* where they are nearest */
    ls_vec3 across;         /* the cross product of the axes */
    float sine_square;
} ls_crossing;

LS_KERNEL ls_crossing segments_cross(ls_segment a, ls_segment b)
{
    ls_crossing crossing;
    crossing.across = vec3_cross(a.axis, b.axis);
    crossing.sine_square = vec3_dot(crossing.across, crossing.across);
    const float lines = vec3_dot(vec3_cross(vec3_sub(b.center, a.center), b.axis), crossing.across) /
                        float_max(crossing.sine_square, 1e-14f);
    crossing.along_b = segment_nearest(b, segment_at(a, float_clamp(lines, -a.half_length, a.half_length)));
    crossing.along_a = segment_nearest(a, segment_at(b, crossing.along_b));
    return crossing;
}

/* The point midway between two rounded surfaces whose cores are `distance` apart along the normal. */
LS_KERNEL ls_candidate between_surfaces(ls_vec3 core_a, ls_vec3 normal, float distance, float radius_a, float radius_b)
{
    const float separation = distance - (radius_a + radius_b);
    return candidate_of(vec3_add_scaled(core_a, normal, radius_a + 0.5f * separation), separation);
}

/* Writes a point at each end of the stretch along which the rounded segments lie side by side and face each other
 * along the normal. Returns how many. */
LS_KERNEL_ROUTINE uint32_t side_by_side_points(ls_segment a, float radius_a, ls_segment b, float radius_b,
                                               ls_vec3 normal, const ls_limits *limits, ls_candidate points[2])
{
    const float cosine = vec3_dot(a.axis, b.axis);
    if (cosine * cosine < 1.0f - LS_PARALLEL_SINE * LS_PARALLEL_SINE) return 0;
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2; ++end) {
        const ls_vec3 on_a = segment_at(a, segment_nearest(a, segment_at(b, float_signed_by(b.half_length, end))));
        const ls_vec3 offset = vec3_sub(segment_at(b, segment_nearest(b, on_a)), on_a);
        const float height = vec3_dot(offset, normal), distance = vec3_length(offset);
        /* Up to three degrees off the normal, and less where that would put a deep point far from the surfaces. */
        const float slant =
            limits->tolerance / float_max(float_abs(distance - radius_a - radius_b), 20.0f * limits->tolerance);
        const float allowed = limits->tolerance + slant * height;
        if (height < -limits->tolerance || vec3_length(vec3_across(offset, normal)) > allowed) continue;
        const ls_vec3 direction = height > 20.0f * limits->tolerance ? vec3_scale(offset, 1.0f / distance) : normal;
        points[count] = between_surfaces(on_a, direction, distance, radius_a, radius_b);
        count += points[count].separation <= limits->margin;
    }
    return count;
}

/* Adds the nearest point to the two or fewer at the ends of a line of contact, unless one of those does its work. */
LS_KERNEL void manifold_fill_line(ls_manifold *manifold, ls_vec3 normal, ls_candidate points[3], uint32_t count,
                                  ls_candidate nearest, const ls_limits *limits)
{
    if (count < 2 || candidates_deepest(points, count) > nearest.separation + limits->tolerance)
        points[count++] = nearest;
    manifold_fill(manifold, normal, points, count, limits);
}
