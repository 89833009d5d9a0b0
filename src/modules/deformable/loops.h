/* Turns kernels into the loops that the processor's executor calls. A source expands its lists with these. */
#pragma once
#include "core/base/lane.h"
#include "modules/deformable/kernel_list.h"

typedef void ls_point_loop(const void *arguments, uint32_t begin, uint32_t end, uint32_t worker);

#define LS_POINT_LOOP(loop, name, tag, width)                                       \
    ls_point_loop loop;                                                             \
    void loop(const void *arguments, uint32_t begin, uint32_t end, uint32_t worker) \
    {                                                                               \
        const tag copy = *(const tag *)arguments;                                   \
        for (uint32_t at = begin; at < end; at += (width)) name(&copy, at, worker); \
    }

#define LS_LANE_LOOP(name, tag, grain) LS_POINT_LOOP(LS_ON_BACKEND(ls_loop_##name), name, tag, LS_LANES)
#define LS_ITEM_LOOP(name, tag, grain) LS_POINT_LOOP(ls_loop_##name, name, tag, 1)
