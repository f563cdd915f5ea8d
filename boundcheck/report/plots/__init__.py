"""The data of the plots in a report. The page draws them, so that they follow its theme."""
