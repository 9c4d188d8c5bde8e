"""The editor's day: what has arrived, what needs attention, and what goes out."""
