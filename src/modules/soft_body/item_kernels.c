#include "modules/deformable/loops.h"
#include "modules/soft_body/kernels/calming.h"
#include "modules/soft_body/kernels/creases.h"
#include "modules/soft_body/kernels/folds.h"
#include "modules/soft_body/kernels/strain.h"
#include "modules/soft_body/kernels/supports.h"

LS_EACH_SOFT_ITEM_KERNEL(LS_ITEM_LOOP)
