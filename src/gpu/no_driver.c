#include "gpu/driver.h"

const ls_driver *ls_driver_linked(void)
{
    return NULL;
}
