/* What a scene's commands hold for vehicles. */
#pragma once
#include <lockstep/lockstep.h>

typedef union ls_scene_vehicle {
    struct { /* create_vehicle; set_vehicle has no wheels */
        ls_vehicle_def def;
        uint32_t wheel_count;
        const ls_wheel_def *wheels;
    };
    struct { /* set_wheel, remove_wheel */
        uint32_t number;
        ls_wheel_def wheel;
    };
    ls_vehicle_input input;
    int32_t gear;
} ls_scene_vehicle;
