"""The Detect tab: import reviews, test them, and see why."""
