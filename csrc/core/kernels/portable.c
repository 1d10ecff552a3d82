/* The inner loops for any processor. */
#define SG_TARGET
#define SG_LOOPS sg_portable_loops
#include "loops.h"
