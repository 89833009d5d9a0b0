#include "source.h"

ls_result read_gltf(cook_source *source)
{
    return cook_fail(source->error, LS_ERROR_UNSUPPORTED, "this build does not read glTF");
}
