"""Weapons, attacks, bullets and damage."""
