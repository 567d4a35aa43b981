"""The ground of a fight: the `[map]` table, terrain files, obstacles, and where a unit may stand."""
