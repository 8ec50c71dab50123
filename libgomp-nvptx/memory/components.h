/* Fortran's pointer components, as older gfortrans map them: the descriptor,
   the data, and an order to point the one at the other. libgomp loses that
   order in 'enter data', refuses the descriptor in 'exit data', and copies the
   device's pointer back over the host's. */
#ifndef HEDDLE_COMPONENTS_H
#define HEDDLE_COMPONENTS_H

#include "libgomp-nvptx/construct.h"

/* Before libgomp gets CONSTRUCT, whose entries this may change. The result is
   null if it has no components. */
struct component *prepare_components(const struct construct *construct);

/* After libgomp has had it. This takes COMPONENTS over. */
void settle_components(const struct construct *construct,
                       struct component *components);

/* Around any 'target data', on any device. The second ends it. */
void open_data_scope(void);
void close_data_scope(void);

#endif
