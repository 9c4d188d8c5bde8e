"""The connection to a submission system."""
