/* Lockstep: 3D physics whose every step gives the same bits on every machine. */
#pragma once
#include "asset.h"
#include "base.h"
#include "body.h"
#include "fixed.h"
#include "jobs.h"
#include "joint.h"
#include "math.h"
#include "shape.h"
#include "snapshot.h"
#include "world.h"
