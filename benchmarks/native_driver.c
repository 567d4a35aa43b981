/* Makes the calls that benchmarks/tapes.py wrote to its input, and writes every result to its output. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "microvolve.h"

enum { MAP, PILOT, PREDICTOR, UPGRADE, STEP, PREDICT, TIME, ARGUMENTS = 5, MOST = 1024, CELLS = 1024 * 1024 };

static mv_unit ours[MOST], theirs[MOST];
static mv_spell spells[MOST];
static mv_order orders[MOST];
static mv_box boxes[MOST];
static uint8_t walkable[CELLS], heights[CELLS];

static void take(void *into, size_t size, int64_t count) {
    if (fread(into, size, (size_t)count, stdin) != (size_t)count) exit(2);
}

static void give(int64_t result) { fwrite(&result, sizeof result, 1, stdout); }

static void take_units(const int64_t *counts) {
    take(ours, sizeof *ours, counts[0]);
    take(theirs, sizeof *theirs, counts[1]);
    take(spells, sizeof *spells, counts[2]);
}

static void replace(mv_handle *handle, mv_handle made) {
    mv_free(*handle);
    *handle = made;
    give(made < 0 ? made : 0);
}

int main(void) {
    mv_handle map = 0, pilot = 0, predictor = 0;
    int64_t call[1 + ARGUMENTS], *a = call + 1;
    while (fread(call, sizeof call, 1, stdin)) {
        if (call[0] == MAP) {
            take(walkable, 1, a[2]), take(heights, 1, a[3]), take(boxes, sizeof *boxes, a[4]);
            replace(&map, mv_map_new(a[0], a[1], walkable, a[2], heights, a[3], boxes, a[4]));
        } else if (call[0] == PILOT) {
            replace(&pilot, mv_pilot_new(map, a[0], a[1], a[2], a[3], a[4]));
        } else if (call[0] == UPGRADE) {
            give(mv_set_upgrade(a[0] == PILOT ? pilot : predictor, a[1], a[2], a[3]));
        } else if (call[0] == STEP) {
            take_units(a);
            int count = mv_pilot_step(pilot, a[3], ours, a[0], theirs, a[1], spells, a[2], orders, MOST);
            give(count);
            fwrite(orders, sizeof *orders, count > 0 ? count : 0, stdout);
            if (count == MV_ERROR_CONTROLLER) fprintf(stderr, "%s\n", mv_controller_error(pilot));
#ifndef PILOT_ONLY
        } else if (call[0] == PREDICTOR) {
            replace(&predictor, mv_predictor_new(map));
        } else {
            mv_question question;
            mv_forecast forecast;
            int result = 0;
            take_units(a), take(&question, sizeof question, 1);
            clock_t start = clock();
            for (int64_t repeat = 0; repeat < a[3]; repeat++, question.seed++)
                result = mv_predict(predictor, &question, ours, a[0], theirs, a[1], spells, a[2], &forecast);
            if (call[0] == TIME) fprintf(stderr, "%f\n", (clock() - start) * 1e6 / CLOCKS_PER_SEC / a[3]);
            give(result);
            if (call[0] == PREDICT && !result) fwrite(&forecast, sizeof forecast, 1, stdout);
#endif
        }
    }
    return 0;
}
