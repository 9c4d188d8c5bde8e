"""The window: a thin front end over `tellmark.campaign`, and the only user of Qt."""
