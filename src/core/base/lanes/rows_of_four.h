/* Gather and scatter for the four-lane sets, which define lane_transpose first. */
#pragma once

LS_KERNEL void lane_gather(const void *const rows[LS_LANES], size_t offset, lane lanes[8])
{
    LS_EACH_LANE (i) {
        memcpy(&lanes[i], (const char *)rows[i] + offset, sizeof(lane));
        memcpy(&lanes[i + 4], (const char *)rows[i] + offset + sizeof(lane), sizeof(lane));
    }
    lane_transpose(lanes, lanes);
    lane_transpose(lanes + 4, lanes + 4);
}

LS_KERNEL void lane_scatter(void *const rows[LS_LANES], size_t offset, const lane lanes[8])
{
    lane first[4], second[4];
    lane_transpose(lanes, first);
    lane_transpose(lanes + 4, second);
    LS_EACH_LANE (i) {
        memcpy((char *)rows[i] + offset, &first[i], sizeof(lane));
        memcpy((char *)rows[i] + offset + sizeof(lane), &second[i], sizeof(lane));
    }
}
