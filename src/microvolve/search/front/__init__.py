"""The search for a front: the policies that trade several fitnesses against each other."""
