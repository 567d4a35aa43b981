// Calls an exported library from C#. docs/native.md says how to run it.
using System;
using System.Runtime.InteropServices;

// The structures, functions and constants are those of microvolve.h.
struct Unit {
    public long Id, Type, Order, Tech, Target, Carrier, Status, Ammo, Spores;
    public double X, Y, Hp, Shields, Cooldown, Angle, VelocityX, VelocityY, Energy, Matrix, OrderX, OrderY;
}
struct Order { public long Unit, Kind, Target, X, Y, Tech, BwapiType, BwapiExtra; }
struct Question { public long OurPlayer, TheirPlayer, Frames, Games, Latency, Seed, HasGoal, GoalX, GoalY; }
struct Figure { public double Estimate, Low, High; }
struct SideForecast { public long Units; public double Value; public Figure WinRate, ValueLeft, UnitsLeft; }
struct Forecast { public long Games; public double Frames; public SideForecast Ours, Theirs; }

static class Engage {
    const int Marine = 0, Zergling = 37, Player = 0, ScriptAttackClosest = 1, ToTheEnd = 2500;
    const string Library = "microvolve";
    const CallingConvention C = CallingConvention.Cdecl;  // not the default on 32-bit Windows

    [DllImport(Library, CallingConvention = C)] static extern int mv_clear_unit(out Unit unit);
    [DllImport(Library, CallingConvention = C)] static extern int mv_map_new(
        int width, int height, byte[] walkable, int cells, byte[] heights, int tiles, long[] boxes, int count);
    [DllImport(Library, CallingConvention = C)] static extern int mv_predictor_new(int map);
    [DllImport(Library, CallingConvention = C)] static extern int mv_predict(int predictor, ref Question question,
        Unit[] ours, int ourCount, Unit[] theirs, int theirCount, long[] spells, int spellCount, out Forecast forecast);
    [DllImport(Library, CallingConvention = C)] static extern int mv_pilot_new(
        int map, int player, int latency, int fog, long seed, long game);
    [DllImport(Library, CallingConvention = C)] static extern int mv_pilot_step(int pilot, int frame,
        Unit[] ours, int ourCount, Unit[] theirs, int theirCount, long[] spells, int spellCount, [Out] Order[] orders, int room);
    [DllImport(Library, CallingConvention = C)] static extern int mv_free(int handle);
    [DllImport(Library, CallingConvention = C)] static extern IntPtr mv_error_text(int code);

    static int Check(int result) {
        if (result < 0) throw new InvalidOperationException(Marshal.PtrToStringAnsi(mv_error_text(result)));
        return result;
    }

    static Unit[] Column(int count, int firstId, int type, double x, double hp) {
        var units = new Unit[count];
        for (int i = 0; i < count; i++) {
            mv_clear_unit(out units[i]);
            units[i].Id = firstId + i;
            units[i].Type = type;
            units[i].X = x;
            units[i].Y = 900 + 24 * i;
            units[i].Hp = hp;
        }
        return units;
    }

    static void Main() {
        Unit[] ours = Column(6, 0, Marine, 900, 40), theirs = Column(4, 100, Zergling, 1100, 35);
        int map = Check(mv_map_new(2048, 2048, null, 0, null, 0, null, 0));

        int predictor = Check(mv_predictor_new(map));
        var question = new Question { OurPlayer = Player, TheirPlayer = ScriptAttackClosest, Frames = ToTheEnd, Games = 8, Latency = 2 };
        Forecast forecast;
        Check(mv_predict(predictor, ref question, ours, ours.Length, theirs, theirs.Length, null, 0, out forecast));
        Console.WriteLine("we win {0:F0}% of games", 100 * forecast.Ours.WinRate.Estimate);

        int pilot = Check(mv_pilot_new(map, Player, 2, 0, 0, 0));
        var orders = new Order[2 * ours.Length];
        int count = Check(mv_pilot_step(pilot, 0, ours, ours.Length, theirs, theirs.Length, null, 0, orders, orders.Length));
        for (int i = 0; i < count; i++)
            Console.WriteLine("unit {0}: order {1}, target {2}", orders[i].Unit, orders[i].Kind, orders[i].Target);

        foreach (int handle in new[] { pilot, predictor, map }) mv_free(handle);
    }
}
