// What each stack of a later file has gained over an earlier file. diff.h matches two files' stacks
// by their functions, because lines move from one build to another. This tells the lines apart
// again, by pairing each group's stacks:
//
//     before                after                 gain
//     open:4   8000 bytes   open:6   8000 bytes   0       The same figures, so the line has moved.
//     open:5     80 bytes   open:7    400 bytes   320     the same size of block
#ifndef EMHEAP_ANALYZE_LINE_GAINS_H
#define EMHEAP_ANALYZE_LINE_GAINS_H

#include "analyze/filter.h"
#include "analyze/ranking.h"

// The stacks of `after` that have gained in `metric`, of the groups that have. A group whose lines
// have moved shares out no more than its own gain. Also fills `earlier`, which is by the stacks of
// `after`, with their partners' metrics, as emheap_metrics_at would give them.
emheap_ranking emheap_line_gains(const emheap_view *before, const emheap_view *after,
                                 emheap_metric metric, emheap_metrics *earlier);

#endif
