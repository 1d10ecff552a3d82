/* What the search lends to the core's own `sg_expand`. */
#ifndef SG_SEARCH_H
#define SG_SEARCH_H

#include "splitgame.h"

/* Room to write a move in: one pile more than the position being expanded. */
int64_t *sg_search_scratch(sg_search *search);

#endif
