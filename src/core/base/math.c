#include <lockstep/math.h>

ls_position ls_position_from_doubles(double x, double y, double z)
{
    const ls_position position = {ls_fixed_from_double(x), ls_fixed_from_double(y), ls_fixed_from_double(z)};
    return position;
}
