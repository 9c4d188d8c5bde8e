"""The Mark tab."""
