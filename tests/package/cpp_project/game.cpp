// Records a ball that bounces, as a C++ program would.
#include <lockstep/lockstep.h>

#include <iostream>
#include <memory>

#if defined(EXPECTS_FAST_MATH) && !defined(__FAST_MATH__)
#error "Lockstep's flags have reached the game"
#endif

int main()
{
    const ls_world_def world_def = ls_world_default();
    ls_world *created = nullptr;
    if (ls_world_create(&world_def, &created) != LS_OK) return 1;
    const std::unique_ptr<ls_world, decltype(&ls_world_destroy)> world(created, ls_world_destroy);

    ls_recorder *recorder = nullptr;
    bool failed = ls_recorder_open_file(world.get(), "first.lsr", nullptr, &recorder) != LS_OK;
    for (ls_shape_def shape : {ls_shape_plane(), ls_shape_sphere(0.5f)}) {
        ls_body_def def = ls_body_default();
        const bool is_ground = shape.type == LS_SHAPE_PLANE;
        def.type = is_ground ? LS_BODY_STATIC : LS_BODY_DYNAMIC;
        def.position = ls_position_from_doubles(0, is_ground ? 0 : 5, 0);
        shape.restitution = 0.5f;
        ls_body body{};
        failed = failed || ls_body_create(world.get(), &def, &body) != LS_OK ||
                 ls_shape_create(world.get(), body, &shape, nullptr) != LS_OK;
    }
    for (int step = 0; step < 300 && !failed; ++step) failed = ls_world_step(world.get()) != LS_OK;
    if (failed) std::cerr << ls_world_error(world.get()) << '\n';
    return ls_recorder_close(recorder) != LS_OK || failed ? 1 : 0;
}
