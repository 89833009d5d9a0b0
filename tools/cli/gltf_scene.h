#pragma once
#include "scenes/scene.h"

/* A .gltf or .glb file as a scene, with a warning for each of the importer's notes. Messages start with `path`. */
ls_result load_gltf_scene(const char *path, ls_scene **scene, ls_error *error);
