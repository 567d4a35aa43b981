// Calls an exported library from Java, through JNA. docs/native.md says how to run it.
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Structure;

public class Engage {
    // The structures, functions and constants are those of microvolve.h.
    static final int MARINE = 0, ZERGLING = 37, PLAYER = 0, SCRIPT_ATTACK_CLOSEST = 1, TO_THE_END = 2500;
    static final int OUR_WIN_RATE = 4, FORECAST_WORDS = 24, ORDER_WORDS = 8;

    @Structure.FieldOrder({"id", "type", "order", "tech", "target", "carrier", "status", "ammo", "spores", "x", "y", "hp",
        "shields", "cooldown", "angle", "velocityX", "velocityY", "energy", "matrix", "orderX", "orderY"})
    public static class Unit extends Structure {
        public long id, type, order, tech, target, carrier, status, ammo, spores;
        public double x, y, hp, shields, cooldown, angle, velocityX, velocityY, energy, matrix, orderX, orderY;
    }

    // Every field has 8 bytes, so an array of long or double can stand for a structure.
    public interface Microvolve extends Library {
        int mv_clear_unit(Unit unit);
        int mv_map_new(int width, int height, byte[] walkable, int cells, byte[] heights, int tiles, long[] boxes, int count);
        int mv_predictor_new(int map);
        int mv_predict(int predictor, long[] question, Unit[] ours, int ourCount, Unit[] theirs, int theirCount,
            long[] spells, int spellCount, double[] forecast);
        int mv_pilot_new(int map, int player, int latency, int fog, long seed, long game);
        int mv_pilot_step(int pilot, int frame, Unit[] ours, int ourCount, Unit[] theirs, int theirCount,
            long[] spells, int spellCount, long[] orders, int room);
        int mv_free(int handle);
        String mv_error_text(int code);
    }

    static final Microvolve MV = Native.load("microvolve", Microvolve.class);

    static int check(int result) {
        if (result < 0) throw new IllegalStateException(MV.mv_error_text(result));
        return result;
    }

    static Unit[] column(int count, int firstId, int type, double x, double hp) {
        Unit[] units = (Unit[]) new Unit().toArray(count);  // side by side in memory
        for (int i = 0; i < count; i++) {
            MV.mv_clear_unit(units[i]);
            units[i].id = firstId + i;
            units[i].type = type;
            units[i].x = x;
            units[i].y = 900 + 24 * i;
            units[i].hp = hp;
        }
        return units;
    }

    public static void main(String[] arguments) {
        Unit[] ours = column(6, 0, MARINE, 900, 40), theirs = column(4, 100, ZERGLING, 1100, 35);
        int map = check(MV.mv_map_new(2048, 2048, null, 0, null, 0, null, 0));

        int predictor = check(MV.mv_predictor_new(map));
        long[] question = {PLAYER, SCRIPT_ATTACK_CLOSEST, TO_THE_END, 8, 2, 0, 0, 0, 0};
        double[] forecast = new double[FORECAST_WORDS];
        check(MV.mv_predict(predictor, question, ours, ours.length, theirs, theirs.length, null, 0, forecast));
        System.out.printf("we win %.0f%% of games%n", 100 * forecast[OUR_WIN_RATE]);

        int pilot = check(MV.mv_pilot_new(map, PLAYER, 2, 0, 0, 0)), room = 2 * ours.length;
        long[] orders = new long[room * ORDER_WORDS];
        int count = check(MV.mv_pilot_step(pilot, 0, ours, ours.length, theirs, theirs.length, null, 0, orders, room));
        for (int at = 0; at < count * ORDER_WORDS; at += ORDER_WORDS)
            System.out.printf("unit %d: order %d, target %d%n", orders[at], orders[at + 1], orders[at + 2]);

        for (int handle : new int[] {pilot, predictor, map}) MV.mv_free(handle);
    }
}
