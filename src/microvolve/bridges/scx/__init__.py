"""Writing a scenario as a Brood War map, through `chklib`. A map is a list of named sections in an archive."""
