"""What every part needs: errors, reading and writing files, plots and workers."""
