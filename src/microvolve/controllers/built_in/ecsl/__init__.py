"""ECSLBot (Liu, Louis and Ballinger, 2014): influence maps, potential fields and reactive control."""
