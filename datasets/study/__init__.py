"""A study in memory, in netCDF and as tables."""
